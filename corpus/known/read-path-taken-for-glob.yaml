flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: read
  x_position: 0
  is_start_node: true
  setting_input:
    received_file:
      path: files/1/a[1].parquet
      file_type: parquet
_parity:
  format: 1
  files:
    files/1/a[1].parquet:
      format: parquet
      table:
        columns:
        - name: a
          data_type: Int64
        data:
        - []
