flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: enum
    default_value: w
    enum_values: [w, a, b]
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      data:
      - [1]
- id: 2
  type: group_by
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    groupby_input:
      agg_cols:
      - old_name: b
        agg: sum
        new_name: ${p1}
- id: 3
  type: select
  x_position: 400
  input_ids: [2]
  setting_input:
    select_input:
    - old_name: w
_parity:
  format: 1
