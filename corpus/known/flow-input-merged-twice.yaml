flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [4]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      data:
      - [-9223372036854775808]
- id: 2
  type: flow_input
  x_position: 200
  is_start_node: true
  outputs: [4]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Utf8
      data:
      - [df_1]
- id: 4
  type: sql_query
  x_position: 400
  input_ids: [2, 1]
  outputs: [5, 10]
  setting_input:
    sql_query_input:
      sql_code: "SELECT \"b\", COUNT(*) AS n\nFROM input_2"
- id: 5
  type: unpivot
  x_position: 600
  input_ids: [4]
  outputs: [8]
  setting_input:
    unpivot_input:
      value_columns: [b]
- id: 7
  type: manual_input
  x_position: 800
  is_start_node: true
  outputs: [8]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: UInt16
      data:
      - [3]
- id: 8
  type: cross_join
  x_position: 1000
  input_ids: [5]
  right_input_id: 7
  outputs: [10]
  setting_input:
    cross_join_input:
      left_select:
        select: []
      right_select:
        select: []
- id: 10
  type: sql_query
  x_position: 1200
  input_ids: [4, 8]
  setting_input:
    sql_query_input:
      sql_code: select *, 'b' as z from input_2;
_parity:
  format: 1
