flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: orders
flowfile_settings:
  parameters:
  - {name: region, type: enum, default_value: north, enum_values: [north, south]}
nodes:
- id: 1
  type: database_reader
  description: Orders
  is_start_node: true
  outputs: [2]
  setting_input:
    database_settings: {connection_mode: reference, database_connection_name: warehouse, table_name: orders}
- id: 2
  type: filter
  input_ids: [1]
  outputs: [3]
  setting_input:
    filter_input:
      mode: basic
      basic_filter: {field: region, operator: equals, value: '${region}'}
- id: 3
  type: pivot
  input_ids: [2]
  outputs: [4]
  setting_input:
    pivot_input: {index_columns: [shop], pivot_column: channel, value_col: amount, aggregations: [count]}
- id: 4
  type: sort
  input_ids: [3]
  outputs: [5]
  setting_input:
    sort_input:
    - {column: shop, how: asc}
- id: 5
  type: record_id
  input_ids: [4]
  outputs: [6]
  setting_input:
    record_id_input: {output_column_name: line}
- id: 6
  type: output
  input_ids: [5]
  setting_input:
    output_settings:
      name: orders_by_shop.csv
      directory: .
      file_type: csv
      write_mode: overwrite
      table_settings: {file_type: csv}
