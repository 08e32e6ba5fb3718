flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  description: '1 cols, 2 rows: b'
  node_reference: null
  group_id: null
  outputs: [3]
  setting_input:
    cache_results: false
    output_field_config: null
    raw_data_format:
      columns:
      - name: b
        data_type: String
      data:
      - [A, A]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  description: '1 cols, 2 rows: b'
  node_reference: null
  group_id: null
  outputs: [3]
  setting_input:
    cache_results: false
    output_field_config: null
    raw_data_format:
      columns:
      - name: b
        data_type: String
      data:
      - [ab, Abc]
- id: 3
  type: join
  x_position: 400
  is_start_node: false
  description: right join on b
  node_reference: null
  group_id: null
  input_ids: [1]
  right_input_id: 2
  setting_input:
    cache_results: false
    auto_generate_selection: true
    verify_integrity: true
    join_input:
      join_mapping:
      - left_col: b
        right_col: b
      left_select:
        select:
        - old_name: b
      right_select:
        select:
        - old_name: b
          keep: false
      how: right
    auto_keep_all: true
    auto_keep_right: true
    auto_keep_left: true
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''b'': [''A'', ''A'']})', 'df3 = ff.from_dict({''b'': [''ab'', ''Abc'']})', 'df4 = df1.join(df3,
      on=''b'', how=''right'')']
