flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p2
    type: string
    default_value: b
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
      - name: f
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
      - name: f
        data_type: Int64
      data:
      - [1]
- id: 3
  type: gate
  x_position: 400
  input_ids: [1]
  outputs: [4]
  output_handles: [output-1]
  setting_input:
    gate_input:
      parameter: p2
      operator: not_equals
    else_output: true
- id: 4
  type: union
  x_position: 600
  input_ids: [2, 3]
  outputs: [5]
  setting_input:
    union_input:
      mode: selective
- id: 5
  type: gate
  x_position: 800
  input_ids: [4]
  outputs: [6]
  setting_input:
    gate_input:
      condition_source: formula
      formula: '[q]'
- id: 6
  type: union
  x_position: 1000
  input_ids: [5]
  setting_input:
    union_input: {}
_parity:
  format: 1
