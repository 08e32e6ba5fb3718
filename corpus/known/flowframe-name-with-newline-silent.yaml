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
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      - name: "\\\na"
        data_type: Float64
      data:
      - [1]
      - [1.0]
- id: 2
  type: window_functions
  x_position: 200
  input_ids: [1]
  setting_input:
    window_input:
      window_functions:
      - new_column_name: z
        function: cum_min
        column: "\\\na"
_parity:
  format: 1
