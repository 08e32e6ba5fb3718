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
      path: files/1/data.xlsx
      file_type: excel
_parity:
  format: 1
  files:
    files/1/data.xlsx:
      format: excel
      table:
        columns:
        - name: c
          data_type: Int64
        data:
        - [9223372036854775807]
      sheet: '2024'
