flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p6
    type: string
    default_value: Abc
  execution_location: local
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [8]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      data:
      - [1]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [5]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      data:
      - [1]
- id: 3
  type: manual_input
  x_position: 400
  is_start_node: true
  outputs: [4]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Float64
      data:
      - [2.0]
- id: 4
  type: gate
  x_position: 600
  input_ids: [3]
  outputs: [5]
  output_handles: [output-1]
  setting_input:
    gate_input:
      condition_source: formula
      formula: '[b] > 1'
    else_output: true
- id: 5
  type: union
  x_position: 800
  input_ids: [4, 2]
  outputs: [6]
  setting_input:
    union_input: {}
- id: 6
  type: gate
  x_position: 1000
  input_ids: [5]
  outputs: [7]
  setting_input:
    gate_input:
      parameter: p6
- id: 7
  type: gate
  x_position: 1200
  input_ids: [6]
  outputs: [8]
  output_handles: [output-1]
  setting_input:
    gate_input:
      condition_source: formula
      formula: '1'
    else_output: true
- id: 8
  type: union
  x_position: 1400
  input_ids: [1, 7]
  setting_input:
    union_input:
      mode: selective
_parity:
  format: 1
