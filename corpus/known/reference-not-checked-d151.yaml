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
  outputs: [2, 3]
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
  node_reference: source_1
  input_ids: [1]
  setting_input:
    polars_code_input:
      polars_code: "    result = input_df.with_columns(pl.lit(f'text'))\n    return result"
- id: 3
  type: polars_code
  x_position: 400
  input_ids: [1]
  setting_input:
    polars_code_input:
      polars_code: "(\n    input_df\n)"
_parity:
  format: 1
