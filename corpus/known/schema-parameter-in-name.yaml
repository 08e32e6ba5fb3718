flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: string
    default_value: b
  - name: p2
    type: string
    default_value: a
nodes:
- id: 1
  type: polars_code
  x_position: 0
  is_start_node: true
  setting_input:
    polars_code_input:
      polars_code: '    return pl.LazyFrame({''a'': [1, 2, 2], ''${p2}'': [''a'', '' a '', None]})'
_parity:
  format: 1
  arguments:
    p1: a
    p2: b
