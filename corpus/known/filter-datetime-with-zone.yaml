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
        data_type: Datetime(time_unit='us', time_zone='UTC')
      data:
      - [null]
- id: 2
  type: filter
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    filter_input:
      basic_filter:
        field: a
        operator: is_null
- id: 3
  type: filter
  x_position: 400
  input_ids: [2]
  setting_input:
    filter_input:
      basic_filter:
        field: a
        value: '2023-12-31T12:30:15'
_parity:
  format: 1
