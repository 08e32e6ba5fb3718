flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: string
    default_value: bЖé
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 2
  type: gate
  x_position: 200
  input_ids: [1]
  outputs: [3]
  output_handles: [output-1]
  setting_input:
    gate_input:
      parameter: p1
      value: bЖé
    else_output: true
- id: 3
  type: filter
  x_position: 400
  input_ids: [2]
  setting_input:
    filter_input:
      basic_filter:
        field: a
        operator: like
_parity:
  format: 1
