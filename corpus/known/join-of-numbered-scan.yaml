flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: read
  x_position: 0
  is_start_node: true
  outputs: [2, 3]
  setting_input:
    received_file:
      path: files/1/data.feather
      file_type: ipc
- id: 2
  type: record_id
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    record_id_input:
      output_column_name: c
- id: 3
  type: join
  x_position: 400
  input_ids: [1]
  right_input_id: 2
  setting_input:
    join_input:
      join_mapping:
      - left_col: b
      left_select:
        select:
        - old_name: b
      right_select:
        select:
        - old_name: c
        - old_name: b
_parity:
  format: 1
  files:
    files/1/data.feather:
      format: ipc
      table:
        columns:
        - name: b
          data_type: Int64
        data:
        - [1]
