flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: flow_input
  x_position: 0
  is_start_node: true
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Binary
      data:
      - [a]
_parity:
  format: 1
