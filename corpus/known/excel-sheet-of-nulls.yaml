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
      path: files/1/data.xlsx
      file_type: excel
      directory: null
      abs_file_path: null
_parity:
  format: 1
  files:
    files/1/data.xlsx:
      format: excel
      table:
        columns:
        - name: b
          data_type: Int64
        data:
        - [null]
      sheet: '2024'
      header: false
