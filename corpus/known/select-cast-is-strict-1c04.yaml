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
      path: files/6/frozen.parquet
      file_type: parquet
- id: 2
  type: select
  x_position: 200
  input_ids: [1]
  setting_input:
    select_input:
    - old_name: c
      data_type: Date
    output_field_config:
      enabled: true
      fields:
      - name: u
_parity:
  format: 1
  files:
    files/6/frozen.parquet:
      format: parquet
      table:
        columns:
        - name: c
          data_type: String
        data:
        - [a]
