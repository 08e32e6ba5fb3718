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
      - name: f
        data_type: Int64
      data:
      - [1]
- id: 2
  type: run_flow
  x_position: 200
  input_connections:
  - from_id: 1
    input_handle: input-1
    source_handle: output-0
  setting_input:
    flow_reference:
      registration_id: 0
      flow_uuid: plain
      flow_path: files/plain.json
    input_slots: [rows]
    output_slots: [result]
    parameter_specs: []
    iteration_mode: iterate
_parity:
  format: 1
  files:
    files/plain.json:
      format: flow
      flow:
        flowfile_version: 0.23.3
        flowfile_id: 1
        flowfile_name: flow
        flowfile_settings:
          parameters: []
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
            function:
              field:
                name: mark
                data_type: Int64
              function: '7'
        - id: 3
          type: flow_output
          x_position: 400
          input_ids: [2]
          setting_input:
            output_name: result
        _parity:
          format: 1
