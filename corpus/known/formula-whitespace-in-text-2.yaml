flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  description: '1 cols, 2 rows: v'
  node_reference: null
  group_id: null
  outputs: [2]
  setting_input:
    cache_results: false
    output_field_config: null
    raw_data_format:
      columns:
      - name: v
        data_type: String
      data:
      - [a, a]
- id: 2
  type: formula
  x_position: 200
  is_start_node: false
  description: "u = if false then [v] else \"a\tb\" endif"
  node_reference: null
  group_id: null
  input_ids: [1]
  setting_input:
    cache_results: false
    output_field_config: null
    function:
      field:
        name: u
        data_type: Auto
      function: "if false then [v] else \"a\tb\" endif"
    functions:
    - field:
        name: u
        data_type: Auto
      function: "if false then [v] else \"a\tb\" endif"
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''v'': [''a'', ''a'']})', df4 = df1.with_columns(u=ff.when(ff == 2.5).then(ff.col('v')).otherwise(ff.lit('a\tb')))]
