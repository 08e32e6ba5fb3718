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
      data:
      - [1]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: c
        data_type: Int64
      data:
      - [1]
- id: 3
  type: polars_code
  x_position: 400
  input_ids: [2, 1]
  setting_input:
    polars_code_input:
      polars_code: result = pl.concat([input_df_1, input_df_2], how='diagonal_relaxed')
_parity:
  format: 1
