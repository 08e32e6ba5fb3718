flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: read
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    received_file:
      path: files/168/frozen.parquet
      file_type: parquet
- id: 2
  type: filter
  x_position: 200
  input_ids: [1]
  setting_input:
    filter_input:
      mode: advanced
      advanced_filter: '[c] <= [d]'
_parity:
  format: 1
  files:
    files/168/frozen.parquet:
      format: parquet
      table:
        columns:
        - name: c
          data_type: Datetime(time_unit='ms', time_zone=None)
        - name: d
          data_type: Datetime(time_unit='ms', time_zone='America/New_York')
        data:
        - []
        - []
