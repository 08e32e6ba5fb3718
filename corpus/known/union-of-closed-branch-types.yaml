flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: integer
    default_value: '1'
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [4]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Boolean
      data:
      - [true]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [6]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Date
      data:
      - ['2024-01-05']
- id: 3
  type: manual_input
  x_position: 400
  is_start_node: true
  outputs: [5]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 4
  type: gate
  x_position: 600
  input_ids: [1]
  outputs: [5]
  setting_input:
    gate_input:
      parameter: p1
      value: '3'
- id: 5
  type: union
  x_position: 800
  input_ids: [4, 3]
  outputs: [6]
  setting_input:
    union_input: {}
- id: 6
  type: union
  x_position: 1000
  input_ids: [2, 5]
  setting_input:
    union_input: {}
_parity:
  format: 1
