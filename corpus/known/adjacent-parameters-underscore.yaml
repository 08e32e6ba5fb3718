flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p3
    type: string
    default_value: b
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: b_1
        data_type: Int64
      data:
      - [1]
- id: 2
  type: sort
  x_position: 200
  input_ids: [1]
  setting_input:
    sort_input:
    - column: ${p3}_1
_parity:
  format: 1
