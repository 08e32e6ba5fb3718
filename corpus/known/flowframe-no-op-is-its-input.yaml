flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2, 3]
  setting_input:
    raw_data_format:
      columns:
      - name: e
        data_type: Int64
      data:
      - [1]
- id: 2
  type: formula
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    function:
      field:
        name: u
      function: ''
- id: 3
  type: polars_code
  x_position: 400
  input_ids: [1, 2]
  setting_input:
    polars_code_input:
      polars_code: output_df = pl.concat([input_df_1.select(pl.len(), place=0), input_df_2.select(pl.len(), place=1)])
_parity:
  format: 1
