flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: stamped
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - {name: item, data_type: String}
      - {name: qty, data_type: Int64}
      data:
      - [pen, ink]
      - [1, 2]
- id: 2
  type: formula
  input_ids: [1]
  setting_input:
    function:
      field: {name: ticket}
      function: random_int(0, 100)
