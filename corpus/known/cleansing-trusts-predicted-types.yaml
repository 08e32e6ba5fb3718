flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: string
    default_value: a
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
      - name: d
        data_type: String
      - name: e
        data_type: Int64
      data:
      - [a]
      - [a]
      - [1]
- id: 2
  type: filter
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    filter_input:
      basic_filter:
        field: a
        value: ${p1}
- id: 3
  type: pivot
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input:
    pivot_input:
      index_columns: []
      pivot_column: e
      value_col: d
      aggregations: [min]
- id: 4
  type: data_cleansing
  x_position: 600
  input_ids: [3]
  setting_input:
    cleansing_input:
      case_mode: uppercase
_parity:
  format: 1
