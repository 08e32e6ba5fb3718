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
  outputs: [2, 4]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1, 1]
- id: 2
  type: record_count
  x_position: 200
  input_ids: [1]
  outputs: [3, 4]
  setting_input: {}
- id: 3
  type: select
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input: {}
- id: 4
  type: sql_query
  x_position: 600
  input_ids: [1, 3, 2]
  setting_input:
    sql_query_input:
      sql_code: '  SELECT 0 AS place, COUNT(*) AS n FROM input_1 UNION ALL SELECT 1 AS place, COUNT(*) AS n FROM input_2
        UNION ALL SELECT 2 AS place, COUNT(*) AS n FROM input_3'
_parity:
  format: 1
