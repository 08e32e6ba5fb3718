flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      - name: b
        data_type: Int64
      data:
      - [1, 2]
      - [1, 1]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [4]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      - name: b
        data_type: Int64
      - name: c
        data_type: Int64
      data:
      - [1]
      - [1]
      - [1]
- id: 3
  type: train_model
  x_position: 400
  input_ids: [1]
  setting_input:
    train_input:
      target_column: b
      feature_columns: [a]
- id: 4
  type: apply_model
  x_position: 600
  input_ids: [2]
  outputs: [5]
  setting_input:
    apply_input:
      source: catalog
      model_name: model5
- id: 5
  type: apply_model
  x_position: 800
  input_ids: [4]
  setting_input:
    apply_input:
      upstream_node_id: 3
_parity:
  format: 1
  files:
    files/catalog.json:
      format: catalog
      records:
        catalog_namespaces:
        - id: 1
          name: General
          level: 0
        - id: 2
          name: default
          parent_id: 1
          level: 1
        - id: 3
          name: sales
          parent_id: 1
          level: 1
        - id: 4
          name: archive
          parent_id: 1
          level: 1
        global_artifacts:
        - name: model5
          namespace_id: 2
          version: 1
          storage_key: files/models/model5-2-1.json
          status: active
          serialization_format: json
        - name: model5
          namespace_id: 2
          version: 2
          storage_key: files/models/model5-2-2.json
          status: active
          serialization_format: json
        - name: model5
          namespace_id: 4
          version: 1
          storage_key: files/models/model5-4-1.json
          status: active
          serialization_format: json
        - name: model5
          namespace_id: 4
          version: 2
          storage_key: files/models/model5-4-2.json
          status: active
          serialization_format: json
        - name: model1
          namespace_id: 3
          version: 1
          storage_key: files/models/model1-3-1.json
          status: active
          serialization_format: json
        - name: model1
          namespace_id: 3
          version: 2
          storage_key: files/models/model1-3-2.json
          status: active
          serialization_format: json
        - name: model1
          namespace_id: 4
          version: 1
          storage_key: files/models/model1-4-1.json
          status: active
          serialization_format: json
        - name: model1
          namespace_id: 4
          version: 2
          storage_key: files/models/model1-4-2.json
          status: active
          serialization_format: json
    files/models/model5-2-2.json:
      format: text
      text: '{"model_type": "linear_regression", "features": ["b", "c"], "coefficients": [2, 2], "intercept": 2}'
