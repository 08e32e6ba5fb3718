flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: k
        data_type: Int64
      - name: a
        data_type: String
      data:
      - [1, 2]
      - [x, y]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: k
        data_type: Int64
      - name: b
        data_type: String
      data:
      - [2, 3]
      - [p, q]
- id: 3
  type: join
  x_position: 400
  input_ids: [1]
  right_input_id: 2
  setting_input:
    join_input:
      join_mapping:
      - left_col: k
        right_col: k
      how: right
      left_select:
        select:
        - old_name: k
        - old_name: a
      right_select:
        select:
        - old_name: k
        - old_name: b
_parity:
  format: 1
