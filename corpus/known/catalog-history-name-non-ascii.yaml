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
        data_type: Int64
      data:
      - [1]
      - [1]
- id: 2
  type: catalog_writer
  x_position: 200
  input_ids: [1]
  setting_input:
    catalog_write_settings:
      table_name: é
      write_mode: scd2
      merge_keys: [a]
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
