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
        data_type: String
      data:
      - [a]
- id: 2
  type: text_to_rows
  x_position: 200
  input_ids: [1]
  setting_input:
    text_to_rows_input:
      column_to_split: a
      split_by_fixed_value: false
      split_fixed_value: null
      split_by_column: a
_parity:
  format: 1
