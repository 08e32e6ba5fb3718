flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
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
      - name: g
        data_type: Int64
      - name: i
        data_type: String
      data:
      - [1]
      - [1]
      - [a]
- id: 2
  type: formula
  x_position: 200
  input_ids: [1]
  setting_input:
    functions:
    - field:
        name: x
      function: "if [g] = [a] then 1\nelseif [i] < \"a\" then 2147483648\nelseif [g] < 1 then 1\nelse 1\nendif"
_parity:
  format: 1
