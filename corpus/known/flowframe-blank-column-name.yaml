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
        data_type: String
      - name: c
        data_type: Int64
      - name: d
        data_type: Int64
      data:
      - ['']
      - [1]
      - [1]
- id: 2
  type: pivot
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    pivot_input:
      index_columns: [c]
      pivot_column: a
      value_col: d
      aggregations: [sum]
- id: 3
  type: group_by
  x_position: 400
  input_ids: [2]
  setting_input:
    groupby_input:
      agg_cols:
      - old_name: ''
        agg: sum
      - old_name: c
        agg: groupby
_parity:
  format: 1
