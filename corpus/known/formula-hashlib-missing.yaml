flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: string
    default_value: b517cac19e29473810edc61fe3cb707b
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
      data:
      - [1]
- id: 2
  type: formula
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    function:
      field:
        name: x
      function: md5([a])
- id: 3
  type: formula
  x_position: 400
  input_ids: [2]
  setting_input:
    functions:
    - field:
        name: v
      function: ${p1}
_parity:
  format: 1
