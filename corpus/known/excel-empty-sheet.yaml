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
      path: files/3/data.xlsx
      file_type: excel
      directory: null
      abs_file_path: null
_parity:
  format: 1
  files:
    files/3/data.xlsx:
      format: excel
      table:
        columns:
        - name: e
          data_type: Int64
        data:
        - []
      sheet: My sheet
      header: false
