flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: boolean
    default_value: 'false'
  - name: p2
    type: boolean
    default_value: 'true'
  execution_location: local
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [4]
  setting_input:
    raw_data_format:
      columns:
      - name: z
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
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 3
  type: gate
  x_position: 400
  input_ids: [2]
  outputs: [5]
  setting_input:
    gate_input:
      parameter: p1
      operator: not_equals
      value: 'false'
- id: 4
  type: gate
  x_position: 600
  input_ids: [1]
  outputs: [5]
  setting_input:
    gate_input:
      parameter: p2
      operator: not_equals
      value: '1'
- id: 5
  type: union
  x_position: 800
  input_ids: [4, 3]
  outputs: [7]
  setting_input:
    union_input: {}
- id: 6
  type: manual_input
  x_position: 1000
  is_start_node: true
  outputs: [7]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 7
  type: union
  x_position: 1200
  input_ids: [6, 5]
  setting_input:
    union_input:
      mode: selective
_parity:
  format: 1
