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
      - name: c
        data_type: Int64
      data:
      - [1]
      - [1]
- id: 2
  type: apply_model
  x_position: 200
  input_ids: [1]
  setting_input:
    apply_input:
      source: catalog
      model_name: model5
      namespace_full_name: General.default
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
    files/models/model5-2-2.json:
      format: text
      text: '{"model_type": "linear_regression", "features": ["c", "a"], "coefficients": [2, 2], "intercept": 2}'
    files/models/model5-4-2.json:
      format: text
      text: '{"model_type": "linear_regression", "features": ["c", "a"], "coefficients": [2, 2], "intercept": 4}'
