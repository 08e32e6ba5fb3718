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
        data_type: Int64
      - name: b
        data_type: String
      data:
      - [1]
      - [a]
- id: 2
  type: unpivot
  x_position: 200
  input_ids: [1]
  setting_input:
    unpivot_input:
      data_type_selector_mode: data_type
      value_columns: [a]
_parity:
  format: 1
