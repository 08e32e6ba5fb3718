flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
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
      - name: a
        data_type: Int64
      - name: b
        data_type: Int64
      data:
      - [1]
      - [1]
- id: 2
  type: dynamic_rename
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    dynamic_rename_input:
      rename_mode: suffix
      suffix: ${p1}
- id: 3
  type: select
  x_position: 400
  input_ids: [2]
  setting_input:
    select_input:
    - old_name: bab
_parity:
  format: 1
  arguments:
    p1: ab
