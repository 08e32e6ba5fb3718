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
      - name: a
        data_type: Boolean
      data:
      - [false]
- id: 2
  type: gate
  x_position: 200
  input_ids: [1]
  outputs: [3, 4]
  output_handles: [output-0, output-1]
  setting_input:
    gate_input:
      condition_source: formula
      formula: '[a]'
    else_output: true
- id: 3
  type: formula
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input:
    function:
      field:
        name: b
      function: '"a"'
- id: 4
  type: union
  x_position: 600
  input_ids: [2, 3]
  outputs: [5]
  setting_input:
    union_input:
      mode: selective
- id: 5
  type: sort
  x_position: 800
  input_ids: [4]
  setting_input:
    sort_input:
    - column: b
_parity:
  format: 1
