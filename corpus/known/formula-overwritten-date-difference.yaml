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
      - name: e
        data_type: Datetime(time_unit='us', time_zone='Europe/Amsterdam')
      data:
      - [null]
- id: 2
  type: formula
  x_position: 200
  input_ids: [1]
  setting_input:
    functions:
    - field:
        name: x
      function: date_diff_days([e], "a")
    - field:
        name: x
      function: '"a"'
_parity:
  format: 1
