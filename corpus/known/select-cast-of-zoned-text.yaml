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
        data_type: String
      data:
      - ['2024-03-03T20:59:28Z']
- id: 2
  type: select
  x_position: 200
  input_ids: [1]
  setting_input:
    select_input:
    - old_name: d
      data_type: Datetime
_parity:
  format: 1
