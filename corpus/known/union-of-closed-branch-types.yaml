flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: e
        data_type: Date
      data:
      - ['2024-01-05']
- id: 2
  type: gate
  x_position: 200
  input_ids: [1]
  outputs: [4]
  output_handles: [output-1]
  setting_input:
    gate_input:
      condition_source: formula
      formula: is_not_empty([e])
    else_output: true
- id: 3
  type: manual_input
  x_position: 400
  is_start_node: true
  outputs: [4]
  setting_input:
    raw_data_format:
      columns:
      - name: e
        data_type: Boolean
      data:
      - [true]
- id: 4
  type: union
  x_position: 600
  input_ids: [3, 2]
  setting_input:
    union_input: {}
_parity:
  format: 1
