flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: boolean
    default_value: 'true'
  execution_location: local
nodes:
- id: 19
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [15]
  setting_input:
    raw_data_format:
      columns:
      - name: b_right
        data_type: Datetime(time_unit='ms', time_zone='America/New_York')
      - name: d_right
        data_type: Datetime(time_unit='us', time_zone=None)
      - name: u
        data_type: Float64
      data:
      - [null]
      - ['2024-03-02 23:59:59.000000']
      - [null]
- id: 18
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [14]
  setting_input:
    raw_data_format:
      columns:
      - name: b_right
        data_type: Datetime(time_unit='ms', time_zone='America/New_York')
      - name: d_right
        data_type: Datetime(time_unit='us', time_zone=None)
      - name: u
        data_type: Float64
      data:
      - ['2023-12-29 15:00:00.000+00:00']
      - ['2026-09-22 23:59:59.000000']
      - [null]
- id: 17
  type: manual_input
  x_position: 400
  is_start_node: true
  outputs: [13]
  setting_input:
    raw_data_format:
      columns:
      - name: c (2)
        data_type: Int64
      - name: e (2)
        data_type: Float64
      - name: u (2)
        data_type: Float64
      - name: total
        data_type: Int64
      - name: u
        data_type: Float64
      data:
      - [0]
      - [null]
      - [null]
      - [1]
      - [null]
- id: 13
  type: gate
  x_position: 600
  input_ids: [17]
  outputs: [14]
  setting_input:
    gate_input:
      condition_source: formula
      formula: 1 = [u (2)]
    else_output: false
- id: 14
  type: union
  x_position: 800
  input_ids: [18, 13]
  outputs: [15]
  setting_input:
    union_input:
      mode: relaxed
- id: 15
  type: join
  x_position: 1000
  input_ids: [14]
  right_input_id: 19
  setting_input:
    join_input:
      join_mapping:
      - left_col: b_right
      left_select:
        select:
        - old_name: b_right
        - old_name: d_right
        - old_name: u
      right_select:
        select:
        - old_name: b_right
          new_name: total
        - old_name: d_right
        - old_name: u
          original_position: null
          data_type: null
          join_key: false
          is_altered: false
          position: null
          is_available: true
          keep: true
    auto_generate_selection: true
    verify_integrity: true
    auto_keep_all: true
    auto_keep_right: true
    auto_keep_left: true
_parity:
  format: 1
