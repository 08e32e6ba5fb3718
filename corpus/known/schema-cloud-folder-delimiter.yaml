flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: cloud_storage_reader
  x_position: 0
  is_start_node: true
  setting_input:
    cloud_storage_settings:
      connection_name: local_s3
      resource_path: s3://parity/2/
      file_format: csv
      csv_delimiter: "\t"
      scan_mode: directory
_parity:
  format: 1
  files:
    files/local_s3.json:
      format: s3
    out/s3/2/data.csv:
      format: csv
      table:
        columns:
        - name: a
          data_type: Int64
        - name: b
          data_type: Int64
        data:
        - [1]
        - [1]
