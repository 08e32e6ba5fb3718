flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes:
- id: 1
  type: database_reader
  x_position: 0
  is_start_node: true
  setting_input:
    database_settings:
      connection_mode: reference
      database_connection_name: db1
      query_mode: query
      query: select count(*) as n from t
_parity:
  format: 1
  files:
    files/db1.sqlite:
      format: sqlite
      table:
        columns:
        - name: b
          data_type: Int64
        data:
        - []
      table_name: t
