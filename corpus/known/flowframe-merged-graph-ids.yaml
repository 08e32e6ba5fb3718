flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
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
  type: union
  x_position: 200
  input_ids: [1]
  outputs: [4]
  setting_input:
    union_input: {}
- id: 3
  type: manual_input
  x_position: 400
  is_start_node: true
  outputs: [4]
  setting_input:
    raw_data_format:
      columns:
      - name: d
        data_type: Int64
      data:
      - [1]
- id: 4
  type: polars_code
  x_position: 600
  input_ids: [1, 2, 3]
  setting_input:
    polars_code_input:
      polars_code: input_df_3
_parity:
  format: 1
