flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p2
    type: string
    default_value: b
  - name: p3
    type: string
    default_value: b c, b
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      data:
      - [1]
- id: 2
  type: gate
  x_position: 200
  input_ids: [1]
  outputs: [3]
  output_handles: [output-1]
  setting_input:
    gate_input:
      parameter: p2
      operator: in
      value: ${p3}
    else_output: true
- id: 3
  type: explore_data
  x_position: 400
  input_ids: [2]
  setting_input: {}
_parity:
  format: 1
