flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes:
- id: 1
  type: manual_input
  x_position: 0
  group_id: 1
  is_start_node: true
  outputs: [3, 4]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      - name: c
        data_type: Int64
      data:
      - [1]
      - [1]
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
  type: join
  x_position: 400
  input_ids: [2]
  right_input_id: 1
  setting_input:
    join_input:
      join_mapping:
      - left_col: b
        right_col: c
      how: semi
      left_select:
        select: []
      right_select:
        select: []
- id: 4
  type: formula
  x_position: 600
  input_ids: [1]
  outputs: [5]
  setting_input:
    function:
      field:
        name: d
      function: '"a"'
- id: 5
  type: filter
  x_position: 800
  group_id: 1
  input_ids: [4]
  setting_input:
    filter_input:
      basic_filter:
        field: a
        value: '1'
groups:
- id: 1
  name: class
  color: null
_parity:
  format: 1
