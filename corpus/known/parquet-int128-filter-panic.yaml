flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: read
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    received_file:
      path: files/1/data.parquet
      file_type: parquet
- id: 2
  type: gate
  x_position: 200
  input_ids: [1]
  setting_input:
    gate_input:
      condition_source: formula
      formula: '[b] <= 1'
_parity:
  format: 1
  files:
    files/1/data.parquet:
      format: parquet
      table:
        columns:
        - name: b
          data_type: Int128
        data:
        - [170141183460469231731687303715884105727]
