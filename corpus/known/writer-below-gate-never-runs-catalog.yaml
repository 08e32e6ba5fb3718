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
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: String
      data:
      - [a]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: o
        data_type: String
      data:
      - [a]
- id: 3
  type: gate
  x_position: 400
  input_ids: [1]
  right_input_id: 2
  outputs: [4]
  setting_input:
    gate_input:
      condition_source: control_input
      formula: '[o] >= "a"'
- id: 4
  type: catalog_writer
  x_position: 600
  input_ids: [3]
  setting_input:
    catalog_write_settings:
      table_name: '1'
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
