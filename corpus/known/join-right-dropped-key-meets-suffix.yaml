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
      - name: b
        data_type: Int64
      data:
      - [1]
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
      - name: k_right
        data_type: Int64
      data:
      - [1]
      - [1]
- id: 3
  type: join
  x_position: 400
  input_ids: [1]
  right_input_id: 2
  setting_input:
    join_input:
      join_mapping:
      - left_col: b
        right_col: k
      how: right
      left_select:
        select:
        - old_name: b
          new_name: k
      right_select:
        select:
        - old_name: k
          keep: false
        - old_name: k_right
_parity:
  format: 1
