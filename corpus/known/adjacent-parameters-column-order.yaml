flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p2
    type: string
    default_value: '22'
  - name: limit_
    type: string
    default_value: a
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: a22
        data_type: Int64
      - name: f
        data_type: Int64
      data:
      - [1]
      - [1]
- id: 2
  type: select
  x_position: 200
  input_ids: [1]
  setting_input:
    select_input:
    - old_name: ${limit_}${p2}
    - old_name: f
_parity:
  format: 1
