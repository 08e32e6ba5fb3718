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
  description: '1 cols, 2 rows: b'
  node_reference: null
  group_id: null
  outputs: [2]
  setting_input:
    cache_results: false
    output_field_config: null
    raw_data_format:
      columns:
      - name: b
        data_type: String
      data:
      - [a, ab]
- id: 2
  type: record_id
  x_position: 200
  is_start_node: false
  description: Add column 'index'
  node_reference: null
  group_id: null
  input_ids: [1]
  outputs: [3]
  setting_input:
    cache_results: false
    output_field_config: null
    record_id_input:
      output_column_name: index
      offset: 0
      group_by: false
      group_by_columns: []
- id: 3
  type: select
  x_position: 400
  is_start_node: false
  description: 'Rename: b -> x'
  node_reference: null
  group_id: null
  input_ids: [2]
  setting_input:
    cache_results: false
    keep_missing: true
    select_input:
    - old_name: index
    - old_name: b
      new_name: x
    sorted_by: none
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''b'': [''a'', ''ab'']})', df3 = df1.with_row_index(), 'df4 = df3.rename({''b'': ''x''})']
