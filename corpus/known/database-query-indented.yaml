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
      query: "select *, 'b\n' as z\nfrom t"
_parity:
  format: 1
  files:
    files/db1.duckdb:
      format: duckdb
      table:
        columns:
        - name: d
          data_type: Int64
        data:
        - [1]
      table_name: t
