flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [3, 4, 5]
  setting_input:
    raw_data_format:
      columns:
      - name: d
        data_type: Int64
      data:
      - [1]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [4, 6]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      data:
      - [1]
- id: 3
  type: flow_output
  x_position: 400
  input_ids: [1]
  setting_input: {}
- id: 4
  type: union
  x_position: 600
  input_ids: [1, 2]
  setting_input:
    union_input: {}
- id: 5
  type: gate
  x_position: 800
  input_ids: [1]
  outputs: [6]
  setting_input:
    gate_input:
      condition_source: formula
      formula: is_not_empty([d])
- id: 6
  type: union
  x_position: 1000
  input_ids: [5, 2]
  setting_input:
    union_input: {}
_parity:
  format: 1
