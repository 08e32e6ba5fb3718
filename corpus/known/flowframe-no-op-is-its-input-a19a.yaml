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
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 2
  type: filter
  x_position: 200
  input_ids: [1]
  outputs: [3, 4]
  output_handles: [output-1, output-0]
  setting_input:
    filter_input:
      basic_filter:
        field: a
        value: '1'
    split_mode: true
- id: 3
  type: select
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input: {}
- id: 4
  type: cross_join
  x_position: 600
  input_ids: [2]
  right_input_id: 3
  setting_input:
    cross_join_input:
      left_select:
        select: []
      right_select:
        select: []
_parity:
  format: 1
