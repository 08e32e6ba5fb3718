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
  outputs: [2, 2]
  setting_input:
    raw_data_format:
      columns:
      - name: c
        data_type: Int64
      - name: d
        data_type: Int64
      data:
      - [1]
      - [1]
- id: 2
  type: join
  x_position: 200
  input_ids: [1]
  right_input_id: 1
  outputs: [3]
  setting_input:
    join_input:
      join_mapping:
      - left_col: c
      left_select:
        select:
        - old_name: d
      right_select:
        select:
        - old_name: c
- id: 3
  type: output
  x_position: 400
  input_ids: [2]
  setting_input:
    output_settings:
      name: 🙂.parquet
      directory: out/3
      file_type: parquet
_parity:
  format: 1
