flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Binary
      data:
      - ['b,c;a']
- id: 2
  type: output
  x_position: 200
  input_ids: [1]
  setting_input:
    output_settings:
      name: data.ndjson
      directory: out/2
      file_type: ndjson
_parity:
  format: 1
