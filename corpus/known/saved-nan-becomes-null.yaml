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
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Float64
      data:
      - [.inf]
_parity:
  format: 1
