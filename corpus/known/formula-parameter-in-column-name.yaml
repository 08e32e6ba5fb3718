flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p2
    type: enum
    default_value: '00'
    enum_values: ['00', a, b]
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
      - name: '2024-01-05 10:00:00.000000'
        data_type: Int64
      data:
      - [1]
- id: 2
  type: formula
  x_position: 200
  input_ids: [1]
  setting_input:
    function:
      field:
        name: w
      function: '[2024-01-05 10:${p2}:00.000000]'
_parity:
  format: 1
