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
      - name: z
        data_type: Int64
      data:
      - [1, 1]
- id: 2
  type: random_split
  x_position: 200
  input_ids: [1]
  outputs: [3, 4]
  output_handles: [output-0, output-1]
  setting_input:
    splits:
    - name: a
      percentage: 50.0
    - name: b
      percentage: 50.0
- id: 3
  type: explore_data
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input: {}
- id: 4
  type: sql_query
  x_position: 600
  input_ids: [2, 3]
  setting_input:
    sql_query_input:
      sql_code: SELECT 0 AS place, COUNT(*) AS n FROM input_1 UNION ALL SELECT 1 AS place, COUNT(*) AS n FROM input_2
_parity:
  format: 1
