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
      - name: s
        data_type: String
      - name: d
        data_type: Date
      data:
      - [a]
      - ['2024-01-05']
- id: 2
  type: filter
  x_position: 200
  input_ids: [1]
  setting_input:
    filter_input:
      basic_filter:
        field: d
        operator: equals
        value: '2024-01-05'
    split_mode: true
_parity:
  format: 1
