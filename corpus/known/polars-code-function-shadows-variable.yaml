flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  setting_input:
    raw_data_format:
      columns:
      - name: v
        data_type: Int64
      data:
      - [1]
- id: 2
  type: polars_code
  x_position: 200
  is_start_node: true
  setting_input:
    polars_code_input:
      polars_code: "def source() -> DataFrame:\n    return pl.LazyFrame({'a': [1, 2, 2], 'b': ['a', ' a ', None]})"
_parity:
  format: 1
