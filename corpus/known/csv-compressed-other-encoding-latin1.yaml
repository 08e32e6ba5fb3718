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
      path: files/1/data.csv.gz
      file_type: csv
      table_settings:
        encoding: latin1
_parity:
  format: 1
  files:
    files/1/data.csv.gz:
      format: csv
      table:
        columns:
        - name: d
          data_type: Int64
        data:
        - [1]
