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
      - name: c
        data_type: Int64
      data:
      - [1]
- id: 2
  type: tag
  x_position: 200
  input_ids: [1]
  setting_input:
    is_user_defined: true
    output_names: [main]
    settings:
      main:
        count: 3
_parity:
  format: 1
  files:
    files/tag.py:
      format: custom_node
      text: "import polars as pl\n\nfrom flowfile import node_designer as nd\n\n\nclass TagSettings(nd.NodeSettings):\n\
        \    main: nd.Section = nd.Section(\n        title=\"Main\",\n        text=nd.TextInput(label=\"Text\", default=\"\
        x\"),\n        count=nd.NumericInput(label=\"Count\", default=3),\n        on=nd.ToggleSwitch(label=\"On\", default=True),\n\
        \    )\n\n\nclass Tag(nd.CustomNodeBase):\n    node_name: str = \"Tag\"\n    number_of_inputs: int = 1\n    number_of_outputs:\
        \ int = 1\n    output_names: list[str] = ['main']\n    settings_schema: TagSettings = TagSettings()\n\n    def\
        \ process(self, *inputs):\n        main = self.settings_schema.main\n        tagged = inputs[-1].with_columns(tag=pl.lit(f\"\
        {main.text.value} {main.count.value} {main.on.value}\"))\n        return tagged\n"
