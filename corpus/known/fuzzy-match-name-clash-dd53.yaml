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
      - name: c
        data_type: String
      - name: a
        data_type: String
      - name: a_right
        data_type: String
      data:
      - [a]
      - [a]
      - [a]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: String
      - name: b
        data_type: Int64
      data:
      - [a]
      - [1]
- id: 3
  type: fuzzy_match
  x_position: 400
  input_ids: [2]
  right_input_id: 1
  setting_input:
    join_input:
      join_mapping:
      - left_col: a
        right_col: c
      left_select:
        select:
        - old_name: a
          keep: false
        - old_name: b
      right_select:
        select:
        - old_name: a_right
_parity:
  format: 1
