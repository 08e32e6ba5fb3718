flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: polars_code
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    polars_code_input:
      polars_code: 'output_df = pl.DataFrame({''a'': [1, 2, 2], ''b'': [''a'', ''a and b'', None]})'
- id: 2
  type: output
  x_position: 200
  input_ids: [1]
  setting_input:
    output_settings:
      name: data.parquet
      directory: out/2
      file_type: parquet
_parity:
  format: 1
