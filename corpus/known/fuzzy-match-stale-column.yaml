flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: string
    default_value: a
  - name: p2
    type: integer
    default_value: '1'
  - name: p3
    type: enum
    default_value: b
    enum_values: ['{x}', a, b]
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
      - name: d
        data_type: Int64
      - name: e
        data_type: Int64
      data:
      - [a]
      - [1]
      - [1]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [4]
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
  type: unique
  x_position: 400
  input_ids: [1]
  outputs: [4]
  setting_input:
    unique_input:
      columns: ['${p1}']
- id: 4
  type: fuzzy_match
  x_position: 600
  input_ids: [3]
  right_input_id: 2
  setting_input:
    join_input:
      join_mapping:
      - left_col: c
        right_col: a
      left_select:
        select:
        - old_name: w
          new_name: u
        - old_name: d
      right_select:
        select:
        - old_name: b
_parity:
  format: 1
  arguments:
    p1: e
    p2: 10
