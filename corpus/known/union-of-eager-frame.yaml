flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: list_files
  x_position: 0
  is_start_node: true
  outputs: [2, 3]
  setting_input:
    path: files/1
    include_directories: true
- id: 2
  type: formula
  x_position: 200
  input_ids: [1]
  outputs: [3]
  setting_input:
    function:
      field:
        name: a
      function: '"a"'
- id: 3
  type: union
  x_position: 400
  input_ids: [2, 1]
  setting_input:
    union_input: {}
_parity:
  format: 1
  files:
    files/1/sub/deep/d.txt:
      format: text
      text: sub/deep/d.txt
