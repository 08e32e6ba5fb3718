flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p2
    type: string
    default_value: 'false'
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
        data_type: Int64
      data:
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
        data_type: Int64
      - name: b
        data_type: Int64
      - name: c
        data_type: Int64
      data:
      - [1]
      - [1]
      - [null]
- id: 3
  type: gate
  x_position: 400
  input_ids: [1]
  outputs: [5]
  setting_input:
    gate_input:
      parameter: p2
- id: 4
  type: gate
  x_position: 600
  input_ids: [2]
  outputs: [5]
  setting_input:
    gate_input:
      condition_source: formula
      formula: ' [c] >= [c] '
- id: 5
  type: union
  x_position: 800
  input_ids: [3, 4]
  outputs: [6]
  setting_input:
    union_input: {}
- id: 6
  type: formula
  x_position: 1000
  input_ids: [5]
  outputs: [8]
  setting_input:
    function:
      field:
        name: e
      function: '[a]'
- id: 7
  type: manual_input
  x_position: 1200
  is_start_node: true
  outputs: [8]
  setting_input:
    raw_data_format:
      columns:
      - name: d
        data_type: Int64
      data:
      - [1]
- id: 8
  type: join
  x_position: 1400
  input_ids: [6]
  right_input_id: 7
  setting_input:
    join_input:
      join_mapping:
      - left_col: b
        right_col: d
      how: right
      left_select:
        select:
        - old_name: a
        - old_name: b
        - old_name: c
        - old_name: e
      right_select:
        select:
        - old_name: d
_parity:
  format: 1
