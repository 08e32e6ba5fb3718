flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: df
    type: float
    default_value: '2.5'
nodes:
- id: 1
  type: flow_input
  x_position: 0
  is_start_node: true
  setting_input:
    raw_data_format: null
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      data:
      - [1]
- id: 3
  type: formula
  x_position: 400
  input_ids: [2]
  setting_input:
    function:
      field:
        name: a
      function: '[b] = ${df}'
_parity:
  format: 1
