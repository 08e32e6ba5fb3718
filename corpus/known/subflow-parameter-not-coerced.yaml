flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  parameters:
  - name: p1
    type: enum
    default_value: '05'
    enum_values: ['05', a, b]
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
      - name: d
        data_type: Int64
      data:
      - [1]
- id: 2
  type: manual_input
  x_position: 200
  is_start_node: true
  outputs: [3]
  setting_input:
    raw_data_format:
      columns:
      - name: d
        data_type: Int64
      data:
      - [1]
- id: 3
  type: run_flow
  x_position: 400
  input_connections:
  - from_id: 1
    input_handle: input-1
    source_handle: output-0
  - from_id: 2
    input_handle: input-2
    source_handle: output-0
  setting_input:
    flow_reference:
      registration_id: 0
      flow_uuid: twin
      flow_path: files/twin.json
    input_slots: [rows, class]
    output_slots: [first, second]
    parameter_specs:
    - name: n
      type: integer
      default_value: '1'
    parameter_bindings:
    - parameter_name: n
      source: constant
      constant_value: ${p1}
_parity:
  format: 1
  files:
    files/twin.json:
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
          outputs: [3]
          setting_input:
            functions:
            - field:
                name: mark
                data_type: Int64
              function: '7'
            - field:
                name: saw_n
                data_type: Int64
              function: 0 + ${n}
        - id: 3
          type: flow_output
          x_position: 400
          input_ids: [2]
          setting_input:
            output_name: first
        - id: 4
          type: flow_input
          x_position: 600
          is_start_node: true
          outputs: [5]
          setting_input:
            input_name: class
            raw_data_format: null
        - id: 5
          type: formula
          x_position: 800
          input_ids: [4]
          outputs: [6]
          setting_input:
            functions:
            - field:
                name: mark
                data_type: Int64
              function: '8'
            - field:
                name: saw_n
                data_type: Int64
              function: 0 + ${n}
        - id: 6
          type: flow_output
          x_position: 1000
          input_ids: [5]
          setting_input:
            output_name: second
        _parity:
          format: 1
      name: twin
