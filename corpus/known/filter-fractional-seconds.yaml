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
      - name: c
        data_type: Datetime(time_unit='us', time_zone=None)
      data:
      - ['2024-01-05 10:00:00.250000']
- id: 2
  type: filter
  x_position: 200
  input_ids: [1]
  setting_input:
    filter_input:
      basic_filter:
        field: c
        value: '2024-01-05 10:00:00.250000'
_parity:
  format: 1
