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
      - name: f
        data_type: Int64
      data:
      - [1, 1]
- id: 2
  type: record_count
  x_position: 200
  input_ids: [1]
  outputs: [4]
  setting_input: {}
- id: 3
  type: manual_input
  x_position: 400
  is_start_node: true
  outputs: [4]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      - name: g
        data_type: Int64
      data:
      - [2]
      - [1]
- id: 4
  type: cross_join
  x_position: 600
  input_ids: [3]
  right_input_id: 2
  outputs: [5]
  setting_input:
    cross_join_input:
      left_select:
        select: []
      right_select:
        select: []
- id: 5
  type: explode_hierarchy
  x_position: 800
  input_ids: [4]
  setting_input:
    explode_hierarchy_input:
      parent_column: b
      child_column: g
      output_detail: paths
_parity:
  format: 1
