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
  outputs: [2, 5]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      data:
      - [1]
- id: 2
  type: polars_code
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    polars_code_input:
      polars_code: output_df = input_df.group_by('b').agg(pl.len().alias('u')).collect()
- id: 3
  type: formula
  x_position: 400
  input_ids: [2]
  outputs: [5]
  setting_input:
    functions:
    - field:
        name: y
      function: sign([u])
- id: 4
  type: manual_input
  x_position: 600
  is_start_node: true
  outputs: [5]
  setting_input:
    raw_data_format:
      columns:
      - name: g
        data_type: Int64
      data:
      - [1]
- id: 5
  type: polars_code
  x_position: 800
  input_ids: [1, 4, 3]
  setting_input:
    polars_code_input:
      polars_code: output_df = pl.concat([input_df_1.select(pl.len(), place=0), input_df_2.select(pl.len(), place=1),
        input_df_3.select(pl.len(), place=2)])
_parity:
  format: 1
