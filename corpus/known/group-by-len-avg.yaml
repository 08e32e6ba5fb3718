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
      - name: a
        data_type: Int64
      - name: b
        data_type: Int64
      data:
      - [1, 2]
      - [0, 0]
- id: 2
  type: group_by
  x_position: 200
  input_ids: [1]
  setting_input:
    groupby_input:
      agg_cols:
      - old_name: b
        agg: groupby
      - old_name: a
        agg: avg
_parity:
  format: 1
