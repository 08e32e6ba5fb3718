flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: string
    default_value: A
  execution_location: local
nodes:
- id: 1
  type: read
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    received_file:
      path: files/${p1}/data.parquet
      file_type: parquet
- id: 2
  type: select
  x_position: 200
  input_ids: [1]
  setting_input:
    select_input:
    - old_name: c
      data_type: Int64
_parity:
  format: 1
  files:
    files/1/data.parquet:
      format: parquet
      table:
        columns:
        - name: c
          data_type: String
        data:
        - [a]
  arguments:
    p1: '1'
