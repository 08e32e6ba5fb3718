flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p2
    type: boolean
    default_value: 'true'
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
      - []
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [4]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - []
- id: 3
  type: gate
  x_position: 400
  input_ids: [1]
  outputs: [4]
  setting_input:
    gate_input:
      parameter: p2
      operator: is_false
- id: 4
  type: union
  x_position: 600
  input_ids: [2, 3]
  outputs: [6]
  setting_input:
    union_input:
      mode: selective
- id: 5
  type: manual_input
  x_position: 800
  is_start_node: true
  outputs: [6]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      data:
      - []
- id: 6
  type: union
  x_position: 1000
  input_ids: [4, 5]
  setting_input:
    union_input: {}
_parity:
  format: 1
