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
      - name: c
        data_type: Int64
      data:
      - [1]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3, 5]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 3
  type: sql_query
  x_position: 400
  input_ids: [2, 1]
  setting_input:
    sql_query_input:
      sql_code: SELECT "c" FROM input_2 ORDER BY "c" DESC
- id: 4
  type: manual_input
  x_position: 600
  is_start_node: true
  outputs: [5]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      data:
      - [1]
- id: 5
  type: polars_code
  x_position: 800
  input_ids: [4, 2]
  setting_input:
    polars_code_input:
      polars_code: output_df = pl.concat([input_df_1.select(pl.len(), place=0), input_df_2.select(pl.len(), place=1)])
_parity:
  format: 1
