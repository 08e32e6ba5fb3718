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
  setting_input:
    received_file:
      path: files/1/data.csv
      file_type: csv
      include_file_paths: v
      table_settings:
        encoding: utf8-lossy
_parity:
  format: 1
  files:
    files/1/data.csv:
      format: csv
      table:
        columns:
        - name: b
          data_type: Int64
        data:
        - [1]
