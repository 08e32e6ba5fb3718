flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [4, 6]
  setting_input:
    raw_data_format:
      columns:
      - name: c
        data_type: Int64
      data:
      - [1]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [4]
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
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 4
  type: polars_code
  x_position: 600
  input_ids: [1, 3, 2]
  outputs: [6]
  setting_input:
    polars_code_input:
      polars_code: input_df_3
- id: 5
  type: manual_input
  x_position: 800
  is_start_node: true
  outputs: [6]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      data:
      - [1]
- id: 6
  type: polars_code
  x_position: 1000
  input_ids: [1, 4, 5]
  setting_input:
    polars_code_input:
      polars_code: "    result = pl.concat([input_df_1, input_df_2, input_df_3], how='diagonal_relaxed')\n    return result"
_parity:
  format: 1
