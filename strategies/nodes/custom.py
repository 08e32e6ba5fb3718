"""Node types that the user wrote, each carried as its source file."""

import textwrap
from typing import NamedTuple

from parity.flow.case import Settings
from parity.outcome import Profile
from parity.strategies.draw import Draw, generates

_SOURCE = """{imports}


class {name}Section({sdk}Section):
    text: {sdk}TextInput = {sdk}TextInput(label="Text", default="")


class {name}Settings({sdk}NodeSettings):
    main: {sdk}Section = {sdk}Section(
        title="Main",
        text={sdk}TextInput(label="Text", default="x"),
        count={sdk}NumericInput(label="Count", default=3),
        on={sdk}ToggleSwitch(label="On", default=True),
    )
    more: {name}Section = {name}Section(title="More")


class {class_name}({sdk}CustomNodeBase):
    node_name: str = "{name}"
    number_of_inputs: int = {inputs}
    number_of_outputs: int = {count}
    output_names: list[str] = {outputs}
    settings_schema: {name}Settings = {name}Settings()

    def process(self, *inputs):
        main, more = self.settings_schema.main, self.settings_schema.more
        tag = f"{{main.text.value}} {{main.count.value}} {{main.on.value}} {{more.text.value}}"
        tagged = inputs[-1].with_columns(tag=pl.lit(tag))
{body}
"""
_SDK = "import polars as pl\n\nfrom flowfile import node_designer as nd"
_BARE_SDK = (
    "# A node.\nfrom math import (\n    floor,\n)\nimport polars as pl\n"
    "from flowfile_core.flowfile.node_designer import (\n"
    "    CustomNodeBase, NodeSettings, NumericInput, Section, TextInput, ToggleSwitch,\n)"
)


class _CustomNode(NamedTuple):
    body: str = "return tagged"
    imports: str = _SDK
    inputs: int = 1
    outputs: tuple[str, ...] = ("main",)


_CUSTOM_NODES = {
    "Tag": _CustomNode(),
    "Eager": _CustomNode("return tagged.collect().head(floor(1000.5))", _BARE_SDK),
    "Fork": _CustomNode("return {'main': tagged, 'count': inputs[0].select(pl.len())}", outputs=("main", "count")),
    "Logged": _CustomNode("if not inputs:\n    flowfile_ctx.log_info('x')\n    display(inputs)\nreturn tagged"),
    "Noted": _CustomNode(
        "_ = lambda: display\nreturn tagged", f'"""A node."""\nfrom __future__ import generator_stop\n{_SDK}'
    ),
    "Guarded": _CustomNode(
        imports=f"try:\n    import flowfile_ctx\nexcept ImportError:\n    flowfile_ctx = None\n{_SDK}"
    ),
    "Last": _CustomNode(inputs=2),
}


@generates("custom_node", inputs=[1, 1, 1, 2], sides=True, weight=0.5)
def custom_node(g: Draw, *tables: Profile) -> Settings:
    name = g.option([name for name, custom in _CUSTOM_NODES.items() if custom.inputs == len(tables)])
    custom = _CUSTOM_NODES[name]
    source = _SOURCE.format(
        name=name,
        class_name="MyNode" if g.sometimes("similar-names", 0.9) else name,  # as in copies of one template
        inputs=custom.inputs,
        count=len(custom.outputs),
        outputs=list(custom.outputs),
        imports=custom.imports,
        body=textwrap.indent(custom.body, " " * 8),
        sdk="nd." if custom.imports.endswith(_SDK) else "",
    )
    g.carry(f"files/{name.lower()}.py", {"format": "custom_node", "text": source})
    g.node_type = name.lower()
    values = {"text": g.pick((g.text(), "", "x")), "count": g.pick((0, 3, 2.5)), "on": g.flag()}
    chosen = {key: values[key] for key in g.some(list(values), 0, 3)}
    if g.sometimes("stale-settings"):  # from an earlier version of the node
        chosen["gone"] = 1
    sections = {"main": chosen, "more": {"text": g.text()} if g.chance(0.4) else {}}
    settings = {name: section for name, section in sections.items() if section}
    return {"is_user_defined": True, "output_names": list(custom.outputs), "settings": settings}
