flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p5
    type: string
    default_value: u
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
      - name: b
        data_type: Date
      data:
      - [1]
      - ['2024-01-05']
- id: 2
  type: group_by
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    groupby_input:
      agg_cols:
      - old_name: b
        agg: groupby
      - old_name: a
        agg: sum
        new_name: ${p5}
- id: 3
  type: group_by
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input:
    groupby_input:
      agg_cols:
      - old_name: b
        agg: groupby
      - old_name: u
        agg: groupby
- id: 4
  type: filter
  x_position: 600
  input_ids: [3]
  setting_input:
    filter_input:
      basic_filter:
        field: b
        value: '2024-01-05'
    split_mode: true
_parity:
  format: 1
