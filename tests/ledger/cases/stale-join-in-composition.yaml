flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [5]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3, 4]
  setting_input:
    raw_data_format:
      columns:
      - name: o
        data_type: Int64
      data:
      - [1]
- id: 3
  type: sort
  x_position: 400
  input_ids: [2]
  setting_input: {}
- id: 4
  type: explore_data
  x_position: 600
  input_ids: [2]
  outputs: [5]
  setting_input: {}
- id: 5
  type: join
  x_position: 800
  input_ids: [4]
  right_input_id: 1
  setting_input:
    join_input:
      join_mapping:
      - left_col: o
        right_col: a
      how: right
      left_select:
        select:
        - old_name: gone
          keep: false
      right_select:
        select: []
_parity:
  format: 1
