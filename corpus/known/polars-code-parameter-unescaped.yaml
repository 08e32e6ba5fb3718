flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
  parameters:
  - default_value: so'c
    name: p
    type: string
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - data_type: Int64
        name: a
      data:
      - [1]
- id: 2
  type: polars_code
  x_position: 200
  input_ids: [1]
  setting_input:
    polars_code_input:
      polars_code: input_df.with_columns(b=pl.lit('${p}'))
_parity:
  format: 1
  carries_its_outputs: true
