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
      - name: s
        data_type: Int64
      data:
      - [1]
- id: 2
  type: gate
  x_position: 200
  description: 'Gate: ${v} equals y'
  input_ids: [1]
  setting_input:
    gate_input:
      condition_source: formula
      parameter: ''
      formula: 1 = 1
_parity:
  format: 1
