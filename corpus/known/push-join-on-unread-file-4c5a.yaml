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
  outputs: [2, 2]
  setting_input:
    received_file:
      path: files/1/data.arrows
      file_type: ipc_stream
- id: 2
  type: join
  x_position: 200
  input_ids: [1]
  right_input_id: 1
  setting_input:
    join_input:
      join_mapping: [e]
      how: right
      left_select:
        renames:
        - old_name: e
      right_select:
        select:
        - old_name: e
_parity:
  format: 1
  files:
    files/1/data.arrows:
      format: ipc_stream
      table:
        columns:
        - name: e
          data_type: Int64
        data:
        - [1]
