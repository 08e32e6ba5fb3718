flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: limit_
    type: string
    default_value: a
  - name: p2
    type: enum
    default_value: b
    enum_values: [text, a, b]
  - name: limit_2
    type: string
    default_value: place
  - name: limit__2
    type: string
    default_value: b c
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: w
        data_type: Int64
      data:
      - [1]
- id: 2
  type: polars_code
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    polars_code_input:
      polars_code: output_df = input_df.group_by('${limit__2}').agg(pl.len().alias('w2'))
- id: 3
  type: select
  x_position: 400
  input_ids: [2]
  setting_input:
    select_input:
    - old_name: w2
_parity:
  format: 1
  arguments:
    limit_: out
    p2: text
    limit__2: w
