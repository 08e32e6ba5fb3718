flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_mode: Performance
  execution_location: local
  parameters: []
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: t
        data_type: Datetime
      data:
      - ['2024-01-02T03:04:05']
- id: 2
  type: output
  x_position: 200
  is_start_node: false
  input_ids: [1]
  setting_input:
    output_settings:
      name: o.csv
      directory: out/2
      file_type: csv
      write_mode: overwrite
      table_settings:
        file_type: csv
        delimiter: ':'
_parity:
  format: 1
