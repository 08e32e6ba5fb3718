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
      path: files/1/data.parquet
      file_type: parquet
- id: 2
  type: filter
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    filter_input:
      basic_filter:
        field: b
        operator: not_contains
        value: '1'
- id: 3
  type: filter
  x_position: 400
  input_ids: [2]
  setting_input:
    filter_input:
      basic_filter:
        field: a
        value: '1'
_parity:
  format: 1
  files:
    files/1/data.parquet:
      format: parquet
      table:
        columns:
        - name: a
          data_type: Int128
        - name: b
          data_type: String
        data:
        - [null]
        - [a]
