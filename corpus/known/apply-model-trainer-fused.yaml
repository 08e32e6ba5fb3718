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
      - name: key
        data_type: Int64
      - name: y
        data_type: Int64
      data:
      - [1, 2]
      - [1, 1]
- id: 2
  type: train_model
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    train_input:
      target_column: y
      feature_columns: [key]
- id: 3
  type: sort
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input: {}
- id: 4
  type: apply_model
  x_position: 600
  input_ids: [3]
  setting_input:
    apply_input:
      upstream_node_id: 2
_parity:
  format: 1
