flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  description: '2 cols, 3 rows: id, value'
  node_reference: null
  group_id: null
  outputs: [2]
  setting_input:
    cache_results: false
    output_field_config: null
    raw_data_format:
      columns:
      - name: id
        data_type: Int64
      - name: value
        data_type: Int64
      data:
      - [1, 2, 3]
      - [100, 250, 175]
- id: 2
  type: formula
  x_position: 200
  is_start_node: false
  description: band = if ([value] > 200) then "high" else "low" endif
  node_reference: null
  group_id: null
  input_ids: [1]
  outputs: [3]
  setting_input:
    cache_results: false
    output_field_config: null
    function:
      field:
        name: band
        data_type: Auto
      function: if ([value] > 200) then "high" else "low" endif
    functions:
    - field:
        name: band
        data_type: Auto
      function: if ([value] > 200) then "high" else "low" endif
- id: 3
  type: polars_code
  x_position: 400
  is_start_node: false
  description: Aggregate after grouping by pl.col('band').str.to_uppercase()
  node_reference: null
  group_id: null
  input_ids: [2]
  setting_input:
    cache_results: false
    output_field_config: null
    polars_code_input:
      polars_code: input_df.group_by([pl.col('band').str.to_uppercase()], maintain_order=False).agg(pl.col('value').max())
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''id'': [1, 2, 3], ''value'': [100, 250, 175]})', df2 = df1.with_columns(ff.when(ff.col('value')
      > 200).then(ff.lit('high')).otherwise(ff.lit('low')).alias('band')), df3 = df2.group_by(ff.col('band').str.to_uppercase()).agg(ff.col('value').max())]
