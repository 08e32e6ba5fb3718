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
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: c
        data_type: Int64
      data:
      - [1]
- id: 3
  type: polars_code
  x_position: 400
  input_ids: [2, 1]
  outputs: [5]
  setting_input:
    polars_code_input:
      polars_code: output_df = input_df_2.collect()
- id: 4
  type: manual_input
  x_position: 600
  is_start_node: true
  outputs: [5]
  setting_input:
    raw_data_format:
      columns:
      - name: c
        data_type: Int64
      data:
      - [1]
- id: 5
  type: union
  x_position: 800
  input_ids: [3, 4]
  setting_input:
    union_input:
      mode: selective
_parity:
  format: 1
