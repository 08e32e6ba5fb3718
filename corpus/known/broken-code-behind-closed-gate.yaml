flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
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
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 2
  type: gate
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    gate_input:
      parameter: p1
      value: '1'
- id: 3
  type: polars_code
  x_position: 400
  input_ids: [2]
  setting_input:
    polars_code_input:
      polars_code: result = (input_df_2
_parity:
  format: 1
