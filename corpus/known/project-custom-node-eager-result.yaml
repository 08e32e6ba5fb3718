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
      - name: d
        data_type: Binary
      data:
      - [c]
- id: 2
  type: eager
  x_position: 200
  input_ids: [1]
  setting_input:
    is_user_defined: true
    output_names: [main]
_parity:
  format: 1
  files:
    files/eager.py:
      format: custom_node
      text: "# A node.\nfrom math import (\n    floor,\n)\nimport polars as pl\nfrom flowfile_core.flowfile.node_designer\
        \ import (\n    CustomNodeBase, NodeSettings, Section, TextInput,\n)\n\n\nclass EagerSettings(NodeSettings):\n\
        \    main: Section = Section(title=\"Main\", text=TextInput(label=\"Text\", default=\"x\"))\n\n\nclass Eager(CustomNodeBase):\n\
        \    node_name: str = \"Eager\"\n    number_of_inputs: int = 1\n    number_of_outputs: int = 1\n    output_names:\
        \ list[str] = ['main']\n    settings_schema: EagerSettings = EagerSettings()\n\n    def process(self, *inputs):\n\
        \        return inputs[-1].with_columns(pl.lit(self.settings_schema.main.text.value).alias('tag')).collect().head(floor(1000.5))\n"
