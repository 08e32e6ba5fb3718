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
      path: files/6/**/*.csv
      file_type: csv
      scan_mode: directory
_parity:
  format: 1
  files:
    files/6/é.csv:
      format: csv
      table:
        columns:
        - name: a
          data_type: String
        data:
        - [a]
    files/6/9.csv:
      format: csv
      table:
        columns:
        - name: a
          data_type: String
        data:
        - ['1']
