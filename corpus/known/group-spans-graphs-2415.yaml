flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes:
- id: 1
  type: manual_input
  x_position: 0
  group_id: 1
  is_start_node: true
  outputs: [2]
  setting_input:
    raw_data_format:
      columns:
      - name: b
        data_type: Int64
      data:
      - [1]
- id: 2
  type: tag
  x_position: 200
  group_id: 1
  input_ids: [1]
  setting_input:
    is_user_defined: true
    output_names: [main]
groups:
- id: 1
  name: Prepare
  color: null
_parity:
  format: 1
  files:
    files/tag.py:
      format: custom_node
      text: "import polars as pl\n\nfrom flowfile import node_designer as nd\n\n\nclass TagSettings(nd.NodeSettings):\n\
        \    main: nd.Section = nd.Section(title=\"Main\", text=nd.TextInput(label=\"Text\", default=\"x\"))\n\n\nclass\
        \ Tag(nd.CustomNodeBase):\n    node_name: str = \"Tag\"\n    number_of_inputs: int = 1\n    number_of_outputs:\
        \ int = 1\n    output_names: list[str] = ['main']\n    settings_schema: TagSettings = TagSettings()\n\n    def\
        \ process(self, *inputs):\n        return inputs[-1].with_columns(pl.lit(self.settings_schema.main.text.value).alias('tag'))\n"
