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
        data_type: String
      data:
      - [a]
- id: 2
  type: filter
  x_position: 200
  description: b = ${v}
  input_ids: [1]
  setting_input:
    filter_input:
      basic_filter:
        field: b
_parity:
  format: 1
