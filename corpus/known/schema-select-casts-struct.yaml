flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes:
- id: 1
  type: read
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    received_file:
      path: files/108/frozen.parquet
      file_type: parquet
- id: 2
  type: select
  x_position: 200
  input_ids: [1]
  setting_input:
    select_input:
    - old_name: b
      data_type: Int64
_parity:
  format: 1
  files:
    files/108/frozen.parquet:
      format: parquet
      table:
        columns:
        - name: b
          data_type: 'Struct({''x'': Int64, ''y'': String})'
        data:
        - - x: 10
            y: '12'
