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
      - []
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      data:
      - [1]
- id: 3
  type: fuzzy_match
  x_position: 400
  input_ids: [2]
  right_input_id: 1
  setting_input:
    join_input:
      join_mapping:
      - left_col: b
        right_col: a
      left_select:
        select: []
      right_select:
        select: []
_parity:
  format: 1
