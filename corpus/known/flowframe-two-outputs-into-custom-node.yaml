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
      - name: n
        data_type: Int64
      data:
      - [1, 1, 1]
- id: 2
  type: random_split
  x_position: 200
  input_ids: [1]
  outputs: [3, 4]
  output_handles: [output-2, output-1]
  setting_input:
    splits:
    - name: a
      percentage: 0.5
    - name: b
      percentage: 24.5
    - name: c
      percentage: 75.0
- id: 3
  type: explore_data
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input: {}
- id: 4
  type: last
  x_position: 600
  input_ids: [2]
  right_input_id: 3
  setting_input:
    is_user_defined: true
    output_names: [main]
_parity:
  format: 1
  files:
    files/last.py:
      format: custom_node
      text: "import polars as pl\n\nfrom flowfile import node_designer as nd\n\n\nclass LastSection(nd.Section):\n   \
        \ text: nd.TextInput = nd.TextInput(label=\"Text\", default=\"\")\n\n\nclass LastSettings(nd.NodeSettings):\n\
        \    main: nd.Section = nd.Section(\n        title=\"Main\",\n        text=nd.TextInput(label=\"Text\", default=\"\
        x\"),\n        count=nd.NumericInput(label=\"Count\", default=3),\n        on=nd.ToggleSwitch(label=\"On\", default=True),\n\
        \    )\n    more: LastSection = LastSection(title=\"More\")\n\n\nclass Last(nd.CustomNodeBase):\n    node_name:\
        \ str = \"Last\"\n    number_of_inputs: int = 2\n    number_of_outputs: int = 1\n    output_names: list[str] =\
        \ ['main']\n    settings_schema: LastSettings = LastSettings()\n\n    def process(self, *inputs):\n        main,\
        \ more = self.settings_schema.main, self.settings_schema.more\n        tag = f\"{main.text.value} {main.count.value}\
        \ {main.on.value} {more.text.value}\"\n        tagged = inputs[-1].with_columns(tag=pl.lit(tag))\n        return\
        \ tagged\n"
