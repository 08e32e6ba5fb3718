flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p2
    type: string
    default_value: a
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
      - name: a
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
      - name: b
        data_type: Int64
      - name: a
        data_type: Int64
      - name: c
        data_type: Int64
      data:
      - [1]
      - [1]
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
  input_ids: [3, 2]
  outputs: [5]
  setting_input:
    union_input: {}
- id: 5
  type: select
  x_position: 800
  input_ids: [4]
  setting_input:
    select_input:
    - old_name: c
_parity:
  format: 1
