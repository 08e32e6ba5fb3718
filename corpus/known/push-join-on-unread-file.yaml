flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 2
  type: read
  x_position: 200
  is_start_node: true
  outputs: [3]
  setting_input:
    received_file:
      path: files/1/🙂.arrows
      file_type: ipc_stream
- id: 3
  type: join
  x_position: 400
  input_ids: [1]
  right_input_id: 2
  setting_input:
    join_input:
      join_mapping:
      - left_col: a
      left_select:
        select:
        - old_name: a
      right_select:
        select:
        - old_name: a
          keep: false
_parity:
  format: 1
  files:
    files/1/🙂.arrows:
      format: ipc_stream
      table:
        columns:
        - name: a
          data_type: Int64
        data:
        - [1]
