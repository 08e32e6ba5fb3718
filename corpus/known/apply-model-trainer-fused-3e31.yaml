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
      - name: k
        data_type: Int64
      data:
      - [1]
      - [1]
- id: 2
  type: formula
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    functions:
    - field:
        name: b
      function: '"a"'
- id: 3
  type: evaluate_model
  x_position: 400
  input_ids: [2]
  setting_input:
    evaluate_input:
      actual_column: k
      predicted_column: a
      upstream_train_node_id: 1
_parity:
  format: 1
