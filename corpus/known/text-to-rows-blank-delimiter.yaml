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
        data_type: String
      data:
      - [ue]
- id: 2
  type: text_to_rows
  x_position: 200
  input_ids: [1]
  setting_input:
    text_to_rows_input:
      column_to_split: a
      split_fixed_value: ''
_parity:
  format: 1
