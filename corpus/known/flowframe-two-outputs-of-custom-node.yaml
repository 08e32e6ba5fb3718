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
      - name: d
        data_type: Int64
      data:
      - [1]
- id: 2
  type: fork
  x_position: 200
  input_ids: [1]
  outputs: [3, 4]
  output_handles: [output-1, output-0]
  setting_input:
    is_user_defined: true
    output_names: [main, count]
- id: 3
  type: select
  x_position: 400
  input_ids: [2]
  outputs: [4]
  setting_input: {}
- id: 4
  type: cross_join
  x_position: 600
  input_ids: [2]
  right_input_id: 3
  setting_input:
    cross_join_input:
      left_select:
        select: []
      right_select:
        select: []
_parity:
  format: 1
  files:
    files/fork.py:
      format: custom_node
      text: "import polars as pl\n\nfrom flowfile import node_designer as nd\n\n\nclass ForkSection(nd.Section):\n   \
        \ text: nd.TextInput = nd.TextInput(label=\"Text\", default=\"\")\n\n\nclass ForkSettings(nd.NodeSettings):\n\
        \    main: nd.Section = nd.Section(\n        title=\"Main\",\n        text=nd.TextInput(label=\"Text\", default=\"\
        x\"),\n        count=nd.NumericInput(label=\"Count\", default=3),\n        on=nd.ToggleSwitch(label=\"On\", default=True),\n\
        \    )\n    more: ForkSection = ForkSection(title=\"More\")\n\n\nclass Fork(nd.CustomNodeBase):\n    node_name:\
        \ str = \"Fork\"\n    number_of_inputs: int = 1\n    number_of_outputs: int = 2\n    output_names: list[str] =\
        \ ['main', 'count']\n    settings_schema: ForkSettings = ForkSettings()\n\n    def process(self, *inputs):\n \
        \       main, more = self.settings_schema.main, self.settings_schema.more\n        tag = f\"{main.text.value}\
        \ {main.count.value} {main.on.value} {more.text.value}\"\n        tagged = inputs[-1].with_columns(tag=pl.lit(tag))\n\
        \        return {'main': tagged, 'count': inputs[0].select(pl.len())}\n"
