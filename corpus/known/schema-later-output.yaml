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
      - name: c
        data_type: Int64
      data:
      - [1]
- id: 2
  type: fork
  x_position: 200
  input_ids: [1]
  outputs: [3]
  output_handles: [output-1]
  setting_input:
    is_user_defined: true
    output_names: [main, count]
- id: 3
  type: explore_data
  x_position: 400
  input_ids: [2]
  setting_input: {}
_parity:
  format: 1
  files:
    files/fork.py:
      format: custom_node
      text: "import polars as pl\n\nfrom flowfile import node_designer as nd\n\n\nclass ForkSettings(nd.NodeSettings):\n\
        \    main: nd.Section = nd.Section(title=\"Main\", text=nd.TextInput(label=\"Text\", default=\"x\"))\n\n\nclass\
        \ Fork(nd.CustomNodeBase):\n    node_name: str = \"Fork\"\n    number_of_inputs: int = 1\n    number_of_outputs:\
        \ int = 2\n    output_names: list[str] = ['main', 'count']\n    settings_schema: ForkSettings = ForkSettings()\n\
        \n    def process(self, *inputs):\n        return {'main': inputs[-1].with_columns(pl.lit(self.settings_schema.main.text.value).alias('tag')),\
        \ 'count': inputs[0].select(pl.len())}\n"
