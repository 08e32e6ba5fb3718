flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: read
  x_position: 0
  is_start_node: true
  outputs: [2, 2]
  setting_input:
    received_file:
      path: files/1/data.csv
      file_type: csv
      fields:
      - name: d
      table_settings:
        starting_from_line: 2
- id: 2
  type: fuzzy_match
  x_position: 200
  input_ids: [1]
  right_input_id: 1
  setting_input:
    join_input:
      join_mapping:
      - left_col: a
        right_col: a
      left_select:
        select:
        - old_name: a
      right_select:
        select:
        - old_name: a
          new_name: b
_parity:
  format: 1
  files:
    files/1/data.csv:
      format: csv
      table:
        columns:
        - name: a
          data_type: String
        data:
        - [a]
      preamble: [title, title]
