flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p2
    type: boolean
    default_value: 'false'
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
      - name: n
        data_type: String
      - name: a
        data_type: String
      data:
      - ['false']
      - ['false']
- id: 2
  type: sql_query
  x_position: 200
  input_ids: [1]
  setting_input:
    sql_query_input:
      sql_code: "SELECT DISTINCT \"n\" AS c1, COUNT(*) AS c2\n    FROM input_1\n    WHERE (\"a\" = '${p2}' OR NOT \"a\"\
        \ = 'false')"
_parity:
  format: 1
