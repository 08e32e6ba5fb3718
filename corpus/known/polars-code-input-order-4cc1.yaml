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
  outputs: [13]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [13]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 3
  type: manual_input
  x_position: 400
  is_start_node: true
  outputs: [13]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 4
  type: manual_input
  x_position: 600
  is_start_node: true
  outputs: [13]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 5
  type: manual_input
  x_position: 800
  is_start_node: true
  outputs: [13]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 6
  type: manual_input
  x_position: 1000
  is_start_node: true
  outputs: [13]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 7
  type: manual_input
  x_position: 1200
  is_start_node: true
  outputs: [13]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 8
  type: manual_input
  x_position: 1400
  is_start_node: true
  outputs: [13]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 9
  type: manual_input
  x_position: 1600
  is_start_node: true
  outputs: [13]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 10
  type: manual_input
  x_position: 1800
  is_start_node: true
  outputs: [13]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 11
  type: manual_input
  x_position: 2000
  is_start_node: true
  outputs: [13]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 12
  type: manual_input
  x_position: 2200
  is_start_node: true
  outputs: [13]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [2]
- id: 13
  type: polars_code
  x_position: 2400
  input_ids: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
  setting_input:
    polars_code_input:
      polars_code: '    return input_df_12'
_parity:
  format: 1
