flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2, 4]
  setting_input:
    raw_data_format:
      columns:
      - name: d
        data_type: Int64
      - name: e
        data_type: Int64
      data:
      - [1]
      - [1]
- id: 2
  type: gate
  x_position: 200
  input_ids: [1]
  outputs: [3, 3, 5]
  setting_input:
    gate_input:
      condition_source: formula
      formula: 'false'
- id: 3
  type: join
  x_position: 400
  input_ids: [2]
  right_input_id: 2
  outputs: [4]
  setting_input:
    join_input:
      join_mapping:
      - left_col: e
      left_select:
        select: []
      right_select:
        select:
        - old_name: e
- id: 4
  type: union
  x_position: 600
  input_ids: [3, 1]
  outputs: [5]
  setting_input:
    union_input: {}
- id: 5
  type: join
  x_position: 800
  input_ids: [4]
  right_input_id: 2
  outputs: [6, 6]
  setting_input:
    join_input:
      join_mapping:
      - left_col: e_right
        right_col: e
      left_select:
        select: []
      right_select:
        select: []
- id: 6
  type: join
  x_position: 1000
  input_ids: [5]
  right_input_id: 5
  setting_input:
    join_input:
      join_mapping:
      - left_col: d
      left_select:
        select: []
      right_select:
        select: []
_parity:
  format: 1
