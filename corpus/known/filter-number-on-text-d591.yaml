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
        data_type: String
      data:
      - [a]
- id: 2
  type: gate
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    gate_input:
      condition_source: formula
      formula: contains([a], "a")
- id: 3
  type: filter
  x_position: 400
  input_ids: [2]
  setting_input:
    filter_input:
      mode: advanced
      advanced_filter: '[a] >= "12"'
_parity:
  format: 1
