flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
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
      - name: b
        data_type: String
      - name: d
        data_type: Int64
      data:
      - [a]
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
        agg: min
        new_name: b
      - old_name: d
        agg: groupby
      - old_name: b
        agg: mean
      - old_name: b
        agg: count
        new_name: u
- id: 3
  type: unique
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input:
    unique_input: {}
- id: 4
  type: pivot
  x_position: 600
  input_ids: [3]
  setting_input:
    pivot_input:
      index_columns: []
      pivot_column: b
      value_col: u
      aggregations: [sum]
_parity:
  format: 1
