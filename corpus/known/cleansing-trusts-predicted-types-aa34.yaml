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
        data_type: String
      - name: c
        data_type: Int64
      data:
      - [X1]
      - [1]
- id: 2
  type: data_cleansing
  x_position: 200
  input_ids: [1]
  setting_input:
    cleansing_input:
      remove_numbers: true
    output_field_config:
      enabled: true
      validation_mode_behavior: add_missing_keep_extra
      fields:
      - name: c
        data_type: Int64
_parity:
  format: 1
