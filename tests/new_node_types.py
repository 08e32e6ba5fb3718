"""Edits that give a copy of Flowfile three node types which the harness has never seen."""

from typing import NamedTuple

SCHEMAS = "flowfile_core/schemas"


class NewType(NamedTuple):
    name: str
    inputs: int
    model: str
    engine: str  # a frame, from `settings` and `frames`
    right: str  # the text of an f-string for the exported frame
    wrong: str


TOP_ROWS = NewType(
    "top_rows",
    1,
    """
class RankKey(BaseModel):
    column: str
    direction: Literal["largest", "smallest"] = "largest"


class NodeTopRows(NodeSingleInput):
    keys: list[RankKey]
    count: int = Field(default=3, ge=1)
""",
    "frames[0].sort([key.column for key in settings.keys], "
    "descending=[key.direction == 'largest' for key in settings.keys], maintain_order=True).head(settings.count)",
    "{input_vars['main']}.sort({[key.column for key in settings.keys]}, "
    "descending={[key.direction == 'largest' for key in settings.keys]}, maintain_order=True).head({settings.count})",
    "{input_vars['main']}.sort({[key.column for key in settings.keys]}, "
    "descending={settings.keys[0].direction == 'largest'}, maintain_order=True).head({settings.count})",
)
LOOKUP = NewType(
    "lookup",
    2,
    """
class NodeLookup(NodeMultiInput):
    left_key: str
    right_key: str
    keep_found: bool = True
""",
    "frames[0].join(frames[1], left_on=settings.left_key, right_on=settings.right_key, "
    "how='semi' if settings.keep_found else 'anti', maintain_order='left')",
    "{input_vars['main']}.join({input_vars['right']}, left_on={settings.left_key!r}, right_on={settings.right_key!r}, "
    "how={'semi' if settings.keep_found else 'anti'!r}, maintain_order='left')",
    "{input_vars['main']}.join({input_vars['right']}, left_on={settings.left_key!r}, right_on={settings.right_key!r}, "
    "how='semi', maintain_order='left')",
)
SEQUENCE = NewType(
    "sequence",
    0,
    """
class NodeSequence(NodeBase):
    output_name: str = "n"
    start: int = 0
    length: int = Field(default=3, ge=1)
    step: int = Field(default=1, ge=1)
""",
    "pl.LazyFrame({settings.output_name: [settings.start + settings.step * n for n in range(settings.length)]})",
    "{self.framework}.LazyFrame({ {settings.output_name: [settings.start + settings.step * n for n in range(settings.length)]} })",  # noqa: E501
    "{self.framework}.LazyFrame({ {settings.output_name: [settings.start + n for n in range(settings.length)]} })",
)
NEW_TYPES = (TOP_ROWS, LOOKUP, SEQUENCE)


def edits_adding(new, is_right=True):
    model = "Node" + new.name.title().replace("_", "")
    template = (
        f"NodeTemplate(name={model!r}, item={new.name!r}, input={new.inputs}, output=1, transform_type='wide', "
        f"node_type={'process' if new.inputs else 'input'!r}, image='', node_group='transform', laziness='lazy')"
    )
    builder = f"""    def add_{new.name}(self, settings):
        import polars as pl

        def _func(*tables):
            frames = [table.data_frame.lazy() for table in tables]
            return FlowDataEngine({new.engine})

        self.add_node_step(node_id=settings.node_id, function=_func, node_type={new.name!r}, setting_input=settings, input_columns=[])
        if not {new.inputs}:
            self.add_node_to_starting_list(self.get_node(settings.node_id))

    @with_history_capture(HistoryActionType.UPDATE_SETTINGS)
"""  # noqa: E501
    handler = f"""    def _handle_{new.name}(self, settings, var_name, input_vars):
        self._add_code(f"{{var_name}} = {new.right if is_right else new.wrong}")

"""
    insertions = {
        (f"{SCHEMAS}/input_schema.py", "class NodeRecordCount("): f"{new.model}\n\n",
        (f"{SCHEMAS}/schemas.py", '    "record_count": input_schema.'): f"    {new.name!r}: input_schema.{model},\n",
        (
            "flowfile_core/configs/node_store/nodes.py",
            '        NodeTemplate(\n            name="Count r',
        ): f"{template},\n",
        ("flowfile_core/flowfile/flow_graph/builders/transforms.py", "    def add_record_count("): builder,
        ("flowfile_core/flowfile/code_generator/code_generator.py", "    def _handle_record_count("): handler,
    }
    return [(file, before, text + before) for (file, before), text in insertions.items()]
