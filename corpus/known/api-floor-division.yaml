flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  description: '1 cols, 2 rows: a'
  node_reference: null
  group_id: null
  outputs: [2]
  setting_input:
    cache_results: false
    output_field_config: null
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [4, 4]
- id: 2
  type: formula
  x_position: 200
  is_start_node: false
  description: a = floor(([a] / 2))
  node_reference: null
  group_id: null
  input_ids: [1]
  setting_input:
    cache_results: false
    output_field_config: null
    function:
      field:
        name: a
        data_type: Auto
      function: floor(([a] / 2))
    functions:
    - field:
        name: a
        data_type: Auto
      function: floor(([a] / 2))
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''a'': [4, 4]})', df3 = df1.with_columns(ff.col('a') // 2)]
