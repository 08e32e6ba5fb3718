flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: string
    default_value: data.arrows
nodes:
- id: 1
  type: read
  x_position: 0
  is_start_node: true
  setting_input:
    received_file:
      path: files/1/data.arrows
      file_type: ipc_stream
      name: ${p1}
_parity:
  format: 1
  files:
    files/1/data.arrows:
      format: ipc_stream
      table:
        columns:
        - name: d
          data_type: Int64
        data:
        - [1]
