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
      - name: a
        data_type: Datetime(time_unit='ms', time_zone=None)
      data:
      - ['2023-12-31T12:30:15']
- id: 2
  type: select
  x_position: 200
  input_ids: [1]
  setting_input:
    select_input:
    - old_name: a
      data_type: Datetime
_parity:
  format: 1
