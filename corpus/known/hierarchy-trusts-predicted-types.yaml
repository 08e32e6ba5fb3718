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
      - name: b
        data_type: Int64
      data:
      - [2]
- id: 2
  type: record_id
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    record_id_input:
      output_column_name: w
- id: 3
  type: explode_hierarchy
  x_position: 400
  input_ids: [2]
  setting_input:
    explode_hierarchy_input:
      parent_column: w
      child_column: b
_parity:
  format: 1
