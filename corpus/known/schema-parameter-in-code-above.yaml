flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: string
    default_value: input_df.select('a', y='d')
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2, 3]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      - name: d
        data_type: Int64
      - name: e
        data_type: Int64
      data:
      - [1]
      - [1]
      - [1]
- id: 2
  type: polars_code
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    polars_code_input:
      polars_code: ${p1}
- id: 3
  type: join
  x_position: 400
  input_ids: [2]
  right_input_id: 1
  setting_input:
    join_input:
      join_mapping:
      - left_col: a
      left_select:
        select:
        - old_name: a
        - old_name: y
      right_select:
        select:
        - old_name: a
          keep: false
        - old_name: d
        - old_name: e
_parity:
  format: 1
