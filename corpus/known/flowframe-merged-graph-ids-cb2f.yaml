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
  outputs: [2, 4]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 2
  type: formula
  x_position: 200
  input_ids: [1]
  outputs: [4]
  setting_input:
    function:
      field:
        name: d
      function: cos([a])
- id: 3
  type: manual_input
  x_position: 400
  is_start_node: true
  outputs: [4, 6]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      data:
      - []
- id: 4
  type: polars_code
  x_position: 600
  input_ids: [1, 2, 3]
  setting_input:
    polars_code_input:
      polars_code: output_df = pl.concat([input_df_1, input_df_2, input_df_3], how='diagonal_relaxed')
- id: 5
  type: manual_input
  x_position: 800
  is_start_node: true
  outputs: [6]
  setting_input:
    raw_data_format:
      columns:
      - name: c
        data_type: Int64
      data:
      - [1]
- id: 6
  type: union
  x_position: 1000
  input_ids: [3, 5]
  setting_input:
    union_input: {}
_parity:
  format: 1
