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
      - name: b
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
      - name: a
        data_type: String
      data:
      - [a]
- id: 3
  type: last
  x_position: 400
  input_ids: [1]
  right_input_id: 2
  outputs: [4]
  setting_input:
    is_user_defined: true
    output_names: [main]
- id: 4
  type: gate
  x_position: 600
  input_ids: [3]
  outputs: [5]
  output_handles: [output-1]
  setting_input:
    gate_input:
      condition_source: formula
      formula: '[a] = "a"'
    else_output: true
- id: 5
  type: explore_data
  x_position: 800
  input_ids: [4]
  setting_input: {}
_parity:
  format: 1
  files:
    files/last.py:
      format: custom_node
      text: "import polars as pl\n\nfrom flowfile import node_designer as nd\n\n\nclass LastSettings(nd.NodeSettings):\n\
        \    main: nd.Section = nd.Section(title=\"Main\", text=nd.TextInput(label=\"Text\", default=\"x\"))\n\n\nclass\
        \ Last(nd.CustomNodeBase):\n    node_name: str = \"Last\"\n    number_of_inputs: int = 2\n    number_of_outputs:\
        \ int = 1\n    output_names: list[str] = ['main']\n    settings_schema: LastSettings = LastSettings()\n\n    def\
        \ process(self, *inputs):\n        return inputs[-1].with_columns(pl.lit(self.settings_schema.main.text.value).alias('tag'))\n"
