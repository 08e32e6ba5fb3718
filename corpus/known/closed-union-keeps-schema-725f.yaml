flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: enum
    default_value: a
    enum_values: [a, b]
  - name: p2
    type: integer
    default_value: '1'
  execution_location: local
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
      query: select count(*) as n from t
- id: 2
  type: gate
  x_position: 200
  input_ids: [1]
  outputs: [3, 4]
  output_handles: [output-1, output-0]
  setting_input:
    gate_input:
      parameter: p1
      operator: not_equals
      value: a
    else_output: true
- id: 3
  type: gate
  x_position: 400
  input_ids: [2]
  outputs: [4, 5]
  output_handles: [output-1, output-0]
  setting_input:
    gate_input:
      parameter: p2
      operator: not_in
    else_output: true
- id: 4
  type: union
  x_position: 600
  input_ids: [3, 2]
  outputs: [5]
  setting_input:
    union_input: {}
- id: 5
  type: union
  x_position: 800
  input_ids: [4, 3]
  setting_input:
    union_input:
      mode: selective
_parity:
  format: 1
  files:
    files/db1.sqlite:
      format: sqlite
      table:
        columns:
        - name: b
          data_type: String
        data:
        - [a]
      table_name: t
