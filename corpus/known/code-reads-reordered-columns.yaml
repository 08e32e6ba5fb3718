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
  outputs: [4]
  setting_input:
    raw_data_format:
      columns:
      - name: c
        data_type: Int64
      - name: d
        data_type: Int64
      data:
      - [-3]
      - [1]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [6]
  setting_input:
    raw_data_format:
      columns:
      - name: k
        data_type: Int64
      data:
      - [1]
- id: 3
  type: manual_input
  x_position: 400
  is_start_node: true
  outputs: [4]
  setting_input:
    raw_data_format:
      columns:
      - name: d
        data_type: Int64
      data:
      - [-3]
- id: 4
  type: join
  x_position: 600
  input_ids: [1]
  right_input_id: 3
  outputs: [6]
  setting_input:
    join_input:
      join_mapping:
      - left_col: c
        right_col: d
      left_select:
        select:
        - old_name: d
      right_select:
        select:
        - old_name: d
- id: 5
  type: manual_input
  x_position: 800
  is_start_node: true
  outputs: [6]
  setting_input:
    raw_data_format:
      columns:
      - name: k
        data_type: Int64
      data:
      - [1]
- id: 6
  type: polars_code
  x_position: 1000
  input_ids: [2, 5, 4]
  setting_input:
    polars_code_input:
      polars_code: "output_df = pl.concat([frame.select(pl.first().alias('a')) for frame in [input_df_1, input_df_2, input_df_3]])\n\
        for n in (1, 2):\n    output_df = output_df"
_parity:
  format: 1
