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
      data:
      - [1]
- id: 2
  type: run_flow
  x_position: 200
  input_connections:
  - from_id: 1
    input_handle: input-0
    source_handle: output-0
  setting_input:
    flow_reference:
      registration_id: 0
      flow_uuid: sampled
      flow_path: files/sampled.json
    input_slots: []
    output_slots: [result]
    parameter_specs:
    - name: n
      type: integer
      default_value: '1'
    - name: s
      type: string
      default_value: x
    - name: f
      type: float
      default_value: '1.5'
    - name: b
      type: boolean
      default_value: 'true'
    - name: e
      type: enum
      default_value: a
      enum_values: [a, b]
    parameter_bindings:
    - parameter_name: n
      source: column
      column_name: a
    - parameter_name: s
      source: constant
      constant_value: '1'
    iteration_mode: iterate
_parity:
  format: 1
  files:
    files/sampled.json:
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
          - name: s
            type: string
            default_value: x
          - name: f
            type: float
            default_value: '1.5'
          - name: b
            type: boolean
            default_value: 'true'
          - name: e
            type: enum
            default_value: a
            enum_values: [a, b]
        nodes:
        - id: 1
          type: manual_input
          x_position: 0
          is_start_node: true
          outputs: [2]
          setting_input:
            input_name: ''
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
            - field:
                name: saw_f
                data_type: Float64
              function: 0 + ${f}
        - id: 3
          type: flow_output
          x_position: 400
          input_ids: [2]
          setting_input:
            output_name: result
        _parity:
          format: 1
      name: sampled
