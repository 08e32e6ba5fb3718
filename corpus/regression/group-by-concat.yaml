flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: k
        data_type: Int64
      - name: s
        data_type: String
      data:
      - [1, 1, 2]
      - [a, b, c]
- id: 2
  type: group_by
  x_position: 200
  input_ids: [1]
  setting_input:
    groupby_input:
      agg_cols:
      - old_name: k
        agg: groupby
      - old_name: s
        agg: concat
_parity:
  format: 1
