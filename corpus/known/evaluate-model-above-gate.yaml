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
      - name: b
        data_type: Int64
      - name: c
        data_type: Int64
      - name: d
        data_type: Int64
      data:
      - [1]
      - [1]
      - [1]
- id: 2
  type: train_model
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    train_input:
      target_column: b
      feature_columns: [d]
      model_type: knn_classifier
- id: 3
  type: evaluate_model
  x_position: 400
  input_ids: [2]
  outputs: [5]
  setting_input:
    evaluate_input:
      actual_column: c
      predicted_column: d
      upstream_train_node_id: 2
- id: 4
  type: manual_input
  x_position: 600
  is_start_node: true
  outputs: [5]
  setting_input:
    raw_data_format:
      columns:
      - name: e
        data_type: Int64
      data:
      - [1]
- id: 5
  type: gate
  x_position: 800
  input_ids: [3]
  right_input_id: 4
  outputs: [6]
  setting_input:
    gate_input:
      condition_source: formula
      formula: 2 == 2
- id: 6
  type: explore_data
  x_position: 1000
  input_ids: [5]
  setting_input: {}
_parity:
  format: 1
