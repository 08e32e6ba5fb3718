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
      - name: b
        data_type: String
      data:
      - [a]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: c
        data_type: String
      - name: d
        data_type: String
      data:
      - [a]
      - [a]
- id: 3
  type: fuzzy_match
  x_position: 400
  input_ids: [1]
  right_input_id: 2
  setting_input:
    join_input:
      join_mapping:
      - left_col: b
        right_col: c
      left_select:
        select: []
      right_select:
        select:
        - old_name: c
          new_name: d
        - old_name: d
          new_name: c
_parity:
  format: 1
