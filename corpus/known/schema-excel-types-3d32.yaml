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
      path: files/2/data.xlsx
      file_type: excel
      directory: null
_parity:
  format: 1
  files:
    files/2/data.xlsx:
      format: excel
      table:
        columns:
        - name: m
          data_type: Int64
        data:
        - [9199710965286282877]
      sheet: '2024'
