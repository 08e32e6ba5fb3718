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
      - name: variable
        data_type: String
      data:
      - [b]
- id: 2
  type: gate
  x_position: 200
  input_ids: [1]
  outputs: [3]
  output_handles: [output-1]
  setting_input:
    gate_input:
      condition_source: formula
      formula: '[variable] != "a"'
    else_output: true
- id: 3
  type: unpivot
  x_position: 400
  input_ids: [2]
  setting_input:
    unpivot_input: {}
_parity:
  format: 1
