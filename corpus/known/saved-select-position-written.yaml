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
      - name: e
        data_type: Int64
      - name: f
        data_type: Int64
      data:
      - [1]
      - [1]
- id: 2
  type: select
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    select_input:
    - old_name: e
      position: 1
    - old_name: f
- id: 3
  type: database_writer
  x_position: 400
  input_ids: [2]
  setting_input:
    database_write_settings:
      connection_mode: reference
      database_connection_name: sink3
      table_name: a
_parity:
  format: 1
  files:
    out/sink3.sqlite:
      format: sqlite
      table:
        columns:
        - name: e
          data_type: Int64
        data:
        - [1]
      table_name: other
