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
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: c
        data_type: Int64
      data:
      - [1]
- id: 2
  type: gate
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    gate_input:
      condition_source: formula
      formula: 'true'
- id: 3
  type: sort
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input:
    sort_input:
    - column: out
- id: 4
  type: union
  x_position: 600
  input_ids: [3]
  outputs: [6]
  setting_input:
    union_input: {}
- id: 5
  type: manual_input
  x_position: 800
  is_start_node: true
  outputs: [6]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [null]
- id: 6
  type: gate
  x_position: 1000
  input_ids: [4]
  right_input_id: 5
  outputs: [7]
  output_handles: [output-1]
  setting_input:
    gate_input:
      condition_source: formula
      formula: "is_empty([a])\n"
    else_output: true
- id: 7
  type: sort
  x_position: 1200
  input_ids: [6]
  setting_input: {}
_parity:
  format: 1
