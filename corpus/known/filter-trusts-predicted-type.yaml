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
      path: files/1/data.ndjson
      file_type: ndjson
      fields:
      - name: c
        data_type: Date
- id: 2
  type: filter
  x_position: 200
  input_ids: [1]
  setting_input:
    filter_input:
      basic_filter:
        field: c
        value: '2024-02-29 23:59:59'
_parity:
  format: 1
  files:
    files/1/data.ndjson:
      format: ndjson
      table:
        columns:
        - name: c
          data_type: String
        data:
        - [a]
