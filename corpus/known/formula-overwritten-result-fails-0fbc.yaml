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
        data_type: Datetime(time_unit='us', time_zone='UTC')
      data:
      - ['2023-12-29T18:57:57']
- id: 2
  type: formula
  x_position: 200
  input_ids: [1]
  setting_input:
    functions:
    - field:
        name: x
      function: '[a] >= to_datetime("a")'
    - field:
        name: x
      function: '[a]'
_parity:
  format: 1
