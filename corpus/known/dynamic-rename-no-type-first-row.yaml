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
      - name: b
        data_type: Int64
      data:
      - [null]
- id: 2
  type: dynamic_rename
  x_position: 200
  input_ids: [1]
  setting_input:
    dynamic_rename_input:
      rename_mode: first_row
      selection_mode: data_type
_parity:
  format: 1
