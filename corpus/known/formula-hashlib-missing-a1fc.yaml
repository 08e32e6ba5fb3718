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
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: e
        data_type: Int64
      data:
      - []
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: k
        data_type: Int64
      data:
      - [1]
- id: 3
  type: run_flow
  x_position: 400
  input_connections:
  - from_id: 2
    input_handle: input-0
    source_handle: output-0
  - from_id: 1
    input_handle: input-1
    source_handle: output-0
  outputs: [4]
  setting_input:
    flow_reference:
      registration_id: 0
      flow_uuid: silent
      flow_path: files/silent.json
    input_slots: [rows]
    output_slots: []
    parameter_specs:
    - name: n
      type: integer
      default_value: '1'
    parameter_bindings:
    - parameter_name: n
      source: column
      column_name: k
- id: 4
  type: formula
  x_position: 600
  input_ids: [3]
  setting_input:
    functions:
    - field:
        name: x
      function: sha256("a")
_parity:
  format: 1
  files:
    files/silent.json:
      format: flow
      flow:
        flowfile_version: 0.23.3
        flowfile_id: 1
        flowfile_name: flow
        flowfile_settings:
          parameters:
          - name: n
            type: integer
            default_value: '1'
        nodes:
        - id: 1
          type: flow_input
          x_position: 0
          is_start_node: true
          outputs: [2]
          setting_input:
            input_name: rows
            raw_data_format:
              columns:
              - name: a
                data_type: Int64
              data:
              - [1, 2]
        - id: 2
          type: formula
          x_position: 200
          input_ids: [1]
          setting_input:
            function:
              field:
                name: mark
                data_type: Int64
              function: 0 + ${n}
        _parity:
          format: 1
