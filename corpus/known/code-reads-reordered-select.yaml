flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [5]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [5]
  setting_input:
    raw_data_format:
      columns:
      - name: b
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
      - name: c
        data_type: String
      - name: b
        data_type: Int64
      data:
      - [a]
      - [1]
- id: 4
  type: select
  x_position: 600
  input_ids: [3]
  outputs: [5]
  setting_input:
    select_input:
    - old_name: c
      position: 1
    - old_name: b
- id: 5
  type: polars_code
  x_position: 800
  input_ids: [4, 1, 2]
  setting_input:
    polars_code_input:
      polars_code: 'output_df: pl.LazyFrame = pl.concat([frame.select(pl.first().cast(String).alias(''a'')) for frame
        in [input_df_1, input_df_2, input_df_3]])'
_parity:
  format: 1
