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
      - name: d
        data_type: Int64
      data:
      - [1, 1, 1]
- id: 2
  type: random_split
  x_position: 200
  input_ids: [1]
  outputs: [3, 4]
  output_handles: [output-1, output-2]
  setting_input:
    splits:
    - name: a
      percentage: 0.5
    - name: b
      percentage: 24.5
    - name: c
      percentage: 75.0
- id: 3
  type: explore_data
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input: {}
- id: 4
  type: union
  x_position: 600
  input_ids: [3, 2]
  setting_input:
    union_input: {}
_parity:
  format: 1
