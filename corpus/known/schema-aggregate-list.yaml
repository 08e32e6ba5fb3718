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
      data:
      - []
- id: 2
  type: group_by
  x_position: 200
  input_ids: [1]
  setting_input:
    groupby_input:
      agg_cols:
      - old_name: a
        agg: implode
_parity:
  format: 1
