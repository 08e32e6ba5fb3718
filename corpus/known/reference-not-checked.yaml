flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 6
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 1
  type: manual_input
  x_position: 200
  is_start_node: true
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      data:
      - [1]
- id: 3
  type: unique
  x_position: 400
  node_reference: df_1
  input_ids: [6]
  setting_input:
    unique_input: {}
_parity:
  format: 1
