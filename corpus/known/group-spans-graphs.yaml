flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  group_id: 1
  is_start_node: true
  setting_input:
    raw_data_format:
      columns:
      - name: c
        data_type: Int64
      data:
      - [1]
- id: 2
  type: manual_input
  x_position: 200
  group_id: 1
  is_start_node: true
  setting_input:
    raw_data_format:
      columns:
      - name: d
        data_type: Int64
      data:
      - [1]
groups:
- id: 1
  name: q"t
  color: null
_parity:
  format: 1
