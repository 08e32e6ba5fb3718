flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: enum
    default_value: a
    enum_values: [a, b]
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
      - [' ']
- id: 2
  type: data_cleansing
  x_position: 200
  input_ids: [1]
  setting_input:
    cleansing_input:
      selection_mode: list
      selected_columns: ['${p1}']
_parity:
  format: 1
