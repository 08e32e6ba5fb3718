flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: read
  x_position: 0
  is_start_node: true
  outputs: [2, 3]
  setting_input:
    received_file:
      path: files/137/frozen.parquet
      file_type: parquet
- id: 2
  type: record_id
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    record_id_input: {}
- id: 3
  type: union
  x_position: 400
  input_ids: [1, 2]
  setting_input:
    union_input: {}
_parity:
  format: 1
  files:
    files/137/frozen.parquet:
      format: parquet
      table:
        columns:
        - name: a
          data_type: Int64
        data:
        - [1]
