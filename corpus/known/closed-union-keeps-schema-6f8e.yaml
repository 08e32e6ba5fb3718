flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: string
    default_value: 'Yes'
  - name: p2
    type: integer
    default_value: '-3'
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
      - name: a
        data_type: Int64
      - name: value
        data_type: Int64
      data:
      - [1]
      - [1]
- id: 2
  type: gate
  x_position: 200
  input_ids: [1]
  outputs: [3, 4]
  output_handles: [output-1, output-0]
  setting_input:
    gate_input:
      parameter: p1
    else_output: true
- id: 3
  type: gate
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input:
    gate_input:
      parameter: p2
      operator: in
- id: 4
  type: union
  x_position: 600
  input_ids: [2, 3]
  outputs: [5]
  setting_input:
    union_input: {}
- id: 5
  type: unpivot
  x_position: 800
  input_ids: [4]
  setting_input:
    unpivot_input:
      value_columns: [a]
_parity:
  format: 1
