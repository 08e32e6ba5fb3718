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
      path: files/13/data.xlsx
      file_type: excel
      table_settings:
        sheet_name: q"t
_parity:
  format: 1
  files:
    files/13/data.xlsx:
      format: excel
      table:
        columns:
        - name: d
          data_type: Int64
        data:
        - [1]
      sheet: q"t
