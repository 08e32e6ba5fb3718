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
      - name: d
        data_type: Int64
      data:
      - [1]
- id: 2
  type: random_split
  x_position: 200
  input_ids: [1]
  outputs: [3, 4]
  output_handles: [output-3, output-2]
  setting_input:
    splits:
    - name: c
      percentage: 10.0
    - name: e
      percentage: 45.0
    - name: f
      percentage: 37.5
    - name: g
      percentage: 7.5
- id: 3
  type: explore_data
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input: {}
- id: 4
  type: join
  x_position: 600
  input_ids: [2]
  right_input_id: 3
  setting_input:
    join_input:
      join_mapping:
      - left_col: d
      left_select:
        select:
        - old_name: d
      right_select:
        select:
        - old_name: d
_parity:
  format: 1
