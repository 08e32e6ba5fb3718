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
  outputs: [4]
  setting_input:
    raw_data_format:
      columns:
      - name: k
        data_type: Int64
      - name: a
        data_type: Int64
      data:
      - [1]
      - [2]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3, 5]
  setting_input:
    raw_data_format:
      columns:
      - name: k
        data_type: Int64
      data:
      - [1]
- id: 3
  type: explore_data
  x_position: 400
  input_ids: [2]
  outputs: [5]
  setting_input: {}
- id: 4
  type: gate
  x_position: 600
  input_ids: [1]
  outputs: [5]
  setting_input:
    gate_input:
      condition_source: formula
      formula: '[a] <= [k]'
- id: 5
  type: union
  x_position: 800
  input_ids: [2, 4, 3]
  setting_input:
    union_input: {}
_parity:
  format: 1
