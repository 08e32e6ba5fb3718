flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: enum
    default_value: a
    enum_values: [a, b]
  - name: p2
    type: boolean
    default_value: 'false'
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
      - name: d
        data_type: Int64
      data:
      - [1]
- id: 2
  type: record_id
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    record_id_input:
      group_by: true
      group_by_columns: [d]
- id: 3
  type: gate
  x_position: 400
  input_ids: [2]
  outputs: [4, 5]
  output_handles: [output-1, output-0]
  setting_input:
    gate_input:
      parameter: p1
      operator: not_equals
      value: a
    else_output: true
- id: 4
  type: gate
  x_position: 600
  input_ids: [3]
  outputs: [5, 6]
  output_handles: [output-1, output-0]
  setting_input:
    gate_input:
      parameter: p2
      operator: not_in
    else_output: true
- id: 5
  type: union
  x_position: 800
  input_ids: [3, 4]
  outputs: [6]
  setting_input:
    union_input: {}
- id: 6
  type: union
  x_position: 1000
  input_ids: [5, 4]
  setting_input:
    union_input: {}
_parity:
  format: 1
