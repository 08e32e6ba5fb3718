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
      - name: b
        data_type: Int64
      data:
      - [1]
- id: 2
  type: window_functions
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    window_input:
      order_by:
      - column: b
      window_functions:
      - function: count
        new_column_name: b
        column: b
      - function: tile
        new_column_name: x
        number_of_groups: 1
- id: 3
  type: select
  x_position: 400
  input_ids: [2]
  setting_input:
    select_input:
    - old_name: x
_parity:
  format: 1
