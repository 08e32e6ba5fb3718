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
      path: files/1/data.csv.gz
      file_type: csv
      table_settings:
        starting_from_line: 2
        encoding: latin1
_parity:
  format: 1
  files:
    files/1/data.csv.gz:
      format: csv
      table:
        columns:
        - name: c
          data_type: Int64
        data:
        - [1]
      preamble: [made by x, made by x, title]
