flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2, 3]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 2
  type: formula
  x_position: 200
  input_ids: [1]
  setting_input:
    function:
      field:
        name: x
        data_type: Auto
      function: md5([a])
- id: 3
  type: record_count
  x_position: 400
  input_ids: [1]
  setting_input: {}
_parity:
  format: 1
