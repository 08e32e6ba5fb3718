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
      path: files/16/*.arrow
      file_type: ipc
      fields:
      - name: a
_parity:
  format: 1
  files:
    files/16/more.arrow:
      format: ipc
      table:
        columns:
        - name: b
          data_type: Int64
        data:
        - [1]
