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
  outputs: [2, 4]
  setting_input:
    raw_data_format:
      columns:
      - name: e
        data_type: Int64
      data:
      - [1, 1, 1, 1, 1]
- id: 2
  type: select
  x_position: 200
  input_ids: [1]
  outputs: [3, 4]
  setting_input: {}
- id: 3
  type: sample
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input:
    sample_method: random_fraction
    fraction: 12.5
- id: 4
  type: union
  x_position: 600
  input_ids: [1, 3, 2]
  setting_input:
    union_input: {}
_parity:
  format: 1
