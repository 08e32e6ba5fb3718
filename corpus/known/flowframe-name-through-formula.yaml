flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2, 2]
  setting_input:
    raw_data_format:
      columns:
      - name: "a\tb"
        data_type: Int64
      data:
      - [1]
- id: 2
  type: join
  x_position: 200
  input_ids: [1]
  right_input_id: 1
  setting_input:
    join_input:
      join_mapping:
      - left_col: "a\tb"
      how: right
      left_select:
        select:
        - old_name: "a\tb"
      right_select:
        select:
        - old_name: "a\tb"
_parity:
  format: 1
