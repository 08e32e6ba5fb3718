flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: string
    default_value: c
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: c
        data_type: String
      data:
      - [c]
- id: 2
  type: group_by
  x_position: 200
  input_ids: [1]
  setting_input:
    groupby_input:
      agg_cols:
      - old_name: c
        agg: groupby
      - old_name: ${p1}
        agg: concat
_parity:
  format: 1
