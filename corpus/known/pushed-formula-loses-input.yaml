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
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: i
        data_type: Int64
      data:
      - [1]
- id: 2
  type: formula
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    functions:
    - field:
        name: y
      function: '1'
    - field:
        name: c
      function: '1'
- id: 3
  type: multi_field_formula
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input:
    multi_field_formula_input:
      formula: '"a"'
      output_mode: new
      output_suffix: '1'
- id: 4
  type: formula
  x_position: 600
  input_ids: [3]
  setting_input:
    function:
      field:
        name: d
      function: '"a"'
_parity:
  format: 1
