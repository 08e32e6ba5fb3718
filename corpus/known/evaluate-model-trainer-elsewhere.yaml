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
  setting_input:
    raw_data_format:
      columns:
      - name: k
        data_type: Int64
      data:
      - [1]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: right_a
        data_type: Int64
      - name: _right_a_r
        data_type: Int64
      data:
      - [1]
      - [1]
- id: 3
  type: evaluate_model
  x_position: 400
  input_ids: [2]
  setting_input:
    evaluate_input:
      actual_column: right_a
      predicted_column: _right_a_r
      upstream_train_node_id: 1
_parity:
  format: 1
