flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p3
    type: float
    default_value: '0.0'
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [5]
  setting_input:
    raw_data_format:
      columns:
      - name: d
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
      - name: d
        data_type: Int64
      data:
      - [1]
- id: 3
  type: gate
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input:
    gate_input:
      parameter: p3
      operator: not_equals
      value: '0'
- id: 4
  type: formula
  x_position: 600
  input_ids: [3]
  outputs: [5]
  setting_input:
    functions:
    - field:
        name: v
      function: '[d]'
- id: 5
  type: union
  x_position: 800
  input_ids: [1, 4]
  outputs: [6]
  setting_input:
    union_input: {}
- id: 6
  type: unique
  x_position: 1000
  input_ids: [5]
  setting_input:
    unique_input: {}
_parity:
  format: 1
