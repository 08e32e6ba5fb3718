flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: read
  x_position: 0
  is_start_node: true
  setting_input:
    received_file:
      path: files/3/data.csv
      file_type: csv
_parity:
  format: 1
  files:
    files/3/data.csv:
      format: csv
      table:
        columns:
        - name: e
          data_type: String
        data:
        - [٣]
