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
  outputs: [6]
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
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      - name: b
        data_type: Int64
      data:
      - [1]
      - [1]
- id: 3
  type: gate
  x_position: 400
  input_ids: [2]
  outputs: [5]
  output_handles: [output-1]
  setting_input:
    gate_input:
      condition_source: formula
      formula: contains([a], "1")
    else_output: true
- id: 4
  type: manual_input
  x_position: 600
  is_start_node: true
  outputs: [5]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Boolean
      data:
      - [true]
- id: 5
  type: union
  x_position: 800
  input_ids: [4, 3]
  outputs: [6]
  setting_input:
    union_input: {}
- id: 6
  type: union
  x_position: 1000
  input_ids: [5, 1]
  setting_input:
    union_input:
      mode: selective
_parity:
  format: 1
