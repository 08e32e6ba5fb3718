flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p2
    type: enum
    default_value: col
    enum_values: [col, a, b]
  - name: p3
    type: string
    default_value: umn_2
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
      - name: column_2
        data_type: String
      data:
      - [a]
- id: 2
  type: text_to_rows
  x_position: 200
  input_ids: [1]
  setting_input:
    text_to_rows_input:
      column_to_split: ${p2}${p3}
_parity:
  format: 1
