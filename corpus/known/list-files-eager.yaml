flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: a
        data_type: Int64
      data:
      - [1]
- id: 2
  type: list_files
  x_position: 200
  is_start_node: true
  outputs: [3]
  setting_input:
    path: files/7
- id: 3
  type: union
  x_position: 400
  input_ids: [2, 1]
  setting_input:
    union_input:
      mode: selective
_parity:
  format: 1
  files:
    files/7/b.txt:
      format: text
      text: b.txt
