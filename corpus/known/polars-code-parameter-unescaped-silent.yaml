flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p3
    type: string
    default_value: \\b
    description: boh
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: e
        data_type: Int64
      data:
      - [1]
- id: 2
  type: polars_code
  x_position: 200
  input_ids: [1]
  setting_input:
    polars_code_input:
      polars_code: "input_df = input_df.with_columns(pl.lit('a ' + '${p3}'))\noutput_df = input_df"
_parity:
  format: 1
