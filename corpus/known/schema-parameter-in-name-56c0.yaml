flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: limit
    type: integer
    default_value: '2'
  execution_location: local
nodes:
- id: 1
  type: polars_code
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    polars_code_input:
      polars_code: '    return pl.LazyFrame({''a'': [1, ${limit}, 2], ''b'': [''a'', ''x-1'', None]})'
- id: 2
  type: window_functions
  x_position: 200
  input_ids: [1]
  setting_input:
    window_input:
      order_by:
      - column: a
      window_functions:
      - new_column_name: key
        function: tile
        number_of_groups: 1
_parity:
  format: 1
