flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes:
- id: 1
  type: read
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    received_file:
      path: files/136/frozen.parquet
      file_type: parquet
- id: 2
  type: pivot
  x_position: 200
  input_ids: [1]
  setting_input:
    pivot_input:
      index_columns: []
      pivot_column: e
      value_col: a
      aggregations: [sum]
_parity:
  format: 1
  files:
    files/136/frozen.parquet:
      format: parquet
      table:
        columns:
        - name: a
          data_type: Int64
        - name: e
          data_type: UInt128
        data:
        - [1]
        - [12]
