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
      path: files/1/data.arrows
      file_type: ipc_stream
- id: 2
  type: sample
  x_position: 200
  node_reference: ff
  input_ids: [1]
  outputs: [3]
  setting_input: {}
- id: 3
  type: union
  x_position: 400
  input_ids: [2]
  setting_input:
    union_input: {}
_parity:
  format: 1
  files:
    files/1/data.arrows:
      format: ipc_stream
      table:
        columns:
        - name: b
          data_type: Int64
        data:
        - [1]
