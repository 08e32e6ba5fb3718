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
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: d
        data_type: Datetime(time_unit='us', time_zone=None)
      data:
      - ['2020-12-05 05:42:08.034065']
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: k_sum
        data_type: Int64
      - name: o
        data_type: Datetime
      - name: K_SUM
        data_type: Int64
      data:
      - [1]
      - [null]
      - [1]
- id: 3
  type: join
  x_position: 400
  input_ids: [1]
  right_input_id: 2
  outputs: [4]
  setting_input:
    join_input:
      join_mapping:
      - left_col: d
        right_col: o
      how: right
      left_select:
        select:
        - old_name: d
      right_select:
        select: []
- id: 4
  type: output
  x_position: 600
  input_ids: [3]
  setting_input:
    output_settings:
      name: data.xlsx
      directory: out/4
      file_type: excel
_parity:
  format: 1
