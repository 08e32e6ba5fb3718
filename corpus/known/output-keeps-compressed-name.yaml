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
      - name: a
        data_type: Int64
      data:
      - []
- id: 2
  type: output
  x_position: 200
  input_ids: [1]
  setting_input:
    output_settings:
      name: data.csv.gz
      directory: out/2
      file_type: csv
      write_mode: create
_parity:
  format: 1
  files:
    out/2/data.csv.gz:
      format: csv
      table:
        columns:
        - name: b
          data_type: Int64
        data:
        - [1]
      sheet: Old
