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
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      - name: b
        data_type: Int64
      data:
      - [-3]
      - [1]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: k
        data_type: Int64
      - name: l
        data_type: Int64
      data:
      - ['-3']
      - [1]
- id: 3
  type: join
  x_position: 400
  input_ids: [1]
  right_input_id: 2
  outputs: [4]
  setting_input:
    join_input:
      join_mapping:
      - left_col: a
        right_col: k
      left_select:
        select: []
      right_select:
        select:
        - old_name: k
- id: 4
  type: select
  x_position: 600
  input_ids: [3]
  setting_input:
    select_input:
    - old_name: b
_parity:
  format: 1
