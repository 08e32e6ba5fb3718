flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p2
    type: boolean
    default_value: 'false'
  execution_location: local
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: x
        data_type: String
      data:
      - ['false']
- id: 2
  type: polars_code
  x_position: 200
  input_ids: [1]
  setting_input:
    polars_code_input:
      polars_code: "output_df = (\n    input_df.filter(pl.col('x') != '${p2}')\n)"
_parity:
  format: 1
