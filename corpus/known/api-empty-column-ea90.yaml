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
  description: '1 cols, 1 rows: b'
  node_reference: null
  group_id: null
  setting_input:
    cache_results: false
    output_field_config: null
    raw_data_format:
      columns:
      - name: b
        data_type: List(String)
      data:
      - - [A]
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''b'': [''A'']})']
