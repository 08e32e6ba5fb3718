flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: pl
    type: string
    default_value: a
nodes:
- id: 1
  type: database_reader
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    database_settings:
      connection_mode: reference
      database_connection_name: db1
      query_mode: query
      query: select * from t
- id: 2
  type: filter
  x_position: 200
  input_ids: [1]
  setting_input:
    filter_input:
      filter_type: advanced
      advanced_filter: '[a] < 1'
_parity:
  format: 1
  files:
    files/db1.sqlite:
      format: sqlite
      table:
        columns:
        - name: a
          data_type: Int64
        data:
        - [1]
      table_name: t
