flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      - name: f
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
      - name: f
        data_type: Int64
      - name: h
        data_type: Int64
      data:
      - [1]
      - [1]
      - [1]
- id: 3
  type: join
  x_position: 400
  input_ids: [2]
  right_input_id: 1
  setting_input:
    join_input:
      join_mapping:
      - left_col: h
        right_col: f
      left_select:
        select:
        - old_name: f
        - old_name: h
        - old_name: b
      right_select:
        select:
        - old_name: b
          new_name: f
        - old_name: f
          keep: false
_parity:
  format: 1
