flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes:
- id: 1
  type: manual_input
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
  type: double
  input_ids: [1]
  outputs: [3]
  setting_input:
    is_user_defined: true
- id: 3
  type: triple
  input_ids: [2]
  setting_input:
    is_user_defined: true
_parity:
  format: 1
  files:
    files/double.py:
      format: custom_node
      text: |
        import polars as pl

        from flowfile import node_designer as nd


        class MyNode(nd.CustomNodeBase):
            node_name: str = "Double"

            def process(self, *inputs):
                return inputs[0].with_columns(pl.col("a") * 2)
    files/triple.py:
      format: custom_node
      text: |
        import polars as pl

        from flowfile import node_designer as nd


        class MyNode(nd.CustomNodeBase):
            node_name: str = "Triple"

            def process(self, *inputs):
                return inputs[0].with_columns(pl.col("a") * 3)
