flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: read
  x_position: 0
  is_start_node: true
  outputs: [3, 4]
  setting_input:
    received_file:
      path: out/5/state.csv
      file_type: csv
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: id
        data_type: Int64
      - name: v
        data_type: Int64
      data:
      - [2]
      - [2]
- id: 3
  type: join
  x_position: 400
  input_ids: [2]
  right_input_id: 1
  outputs: [4, 6]
  setting_input:
    join_input:
      how: anti
      join_mapping:
      - left_col: id
        right_col: id
      left_select:
        select:
        - old_name: id
        - old_name: v
      right_select:
        select:
        - old_name: id
        - old_name: v
- id: 4
  type: union
  x_position: 600
  input_ids: [1, 3]
  outputs: [5]
  setting_input:
    union_input:
      mode: relaxed
- id: 5
  type: output
  x_position: 800
  input_ids: [4]
  setting_input:
    output_settings:
      name: state.csv
      directory: out/5
      file_type: csv
      write_mode: overwrite
      table_settings:
        file_type: csv
- id: 6
  type: output
  x_position: 1000
  input_ids: [3]
  setting_input:
    output_settings:
      name: audit.csv
      directory: out/6
      file_type: csv
      write_mode: overwrite
      table_settings:
        file_type: csv
_parity:
  format: 1
  files:
    out/5/state.csv:
      format: csv
      table:
        columns:
        - name: id
          data_type: Int64
        - name: v
          data_type: Int64
        data:
        - [1]
        - [1]
