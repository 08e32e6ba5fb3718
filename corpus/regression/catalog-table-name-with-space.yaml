flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: k
        data_type: Int64
      - name: v
        data_type: Int64
      data:
      - [null, 6]
      - [1, 2]
- id: 2
  type: catalog_writer
  x_position: 200
  input_ids: [1]
  setting_input:
    catalog_write_settings:
      namespace_id: 2
      namespace_full_name: General.default
      table_name: my table
      write_mode: overwrite
      partition_by: [k]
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
