flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: years
flowfile_settings: {}
nodes:
- id: 1
  type: read
  is_start_node: true
  outputs: [2]
  setting_input:
    received_file:
      path: days.csv
      file_type: csv
      table_settings: {file_type: csv}
- id: 2
  type: formula
  input_ids: [1]
  setting_input:
    function:
      field: {name: year}
      function: year([d])
