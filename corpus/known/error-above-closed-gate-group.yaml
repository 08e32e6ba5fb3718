flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p5
    type: string
    default_value: ' '
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: u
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
        name: b
      function: '1'
- id: 3
  type: group_by
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input:
    groupby_input:
      agg_cols:
      - old_name: w
        agg: sum
- id: 4
  type: gate
  x_position: 600
  input_ids: [3]
  outputs: [5]
  setting_input:
    gate_input:
      parameter: p5
- id: 5
  type: sort
  x_position: 800
  input_ids: [4]
  setting_input: {}
_parity:
  format: 1
