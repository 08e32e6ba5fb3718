flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes:
- id: 1
  type: rest_api_reader
  x_position: 0
  is_start_node: true
  setting_input:
    rest_api_settings:
      url: http://api.parity.test/files/2/api.json
    fields:
    - name: k
_parity:
  format: 1
  files:
    files/2/api.json:
      format: api
      table:
        columns:
        - name: k
          data_type: Int64
        data:
        - [1]
      api:
        record_path: result.rows
        pagination:
          pagination_type: none
