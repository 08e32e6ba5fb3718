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
      - name: e
        data_type: String
      data:
      - [a]
- id: 2
  type: data_cleansing
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    cleansing_input:
      remove_null_columns: true
- id: 3
  type: formula
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input:
    functions:
    - field:
        name: w
      function: replace([e], "a", "a")
- id: 4
  type: data_cleansing
  x_position: 600
  input_ids: [3]
  setting_input:
    cleansing_input: {}
_parity:
  format: 1
