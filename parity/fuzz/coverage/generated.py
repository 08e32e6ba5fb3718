"""Flowfile's registries of node types, settings and functions, against what drawn cases hold."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from parity.flow import formula_text
from parity.flow.case import Case, Node, places
from parity.flow.node_types import services
from parity.flow.vocabulary import holds_formula
from parity.outcome import About
from parity.strategies.draw import NODE_KINDS

EVERY_NODE = "every node"  # stands for the node type of the settings that all types share
# Flowfile fills these in from the shape of the graph, so they are no choice of the user's.
_WIRING = frozenset(
    "depending_on_id depending_on_ids flow_id is_flow_output is_setup node_id pos_x pos_y user_id".split()
)
_SAVED_AS = {"select": "renames"}  # a flow file's name for a setting -> the registry's


class Share(BaseModel):
    generated: list[str]
    missing: list[str]

    @classmethod
    def of(cls, offered: list[str], held: set[str]) -> "Share":
        return cls(generated=[n for n in offered if n in held], missing=[n for n in offered if n not in held])

    @property
    def total(self) -> int:
        return len(self.generated) + len(self.missing)


class NodeCoverage(BaseModel):
    nodes: int  # of this type, in all cases
    has_generator: bool
    service: str | None
    settings: Share
    options: Share  # each as setting=option


class Holdings:
    """What the cases of a run hold."""

    def __init__(self) -> None:
        self._nodes: Counter[str] = Counter()
        self._words: dict[str, set[str]] = defaultdict(set)  # by node type: settings, and setting=option
        self._functions: set[str] = set()

    def add(self, case: Case) -> None:
        # The Python API saves every setting with its default, which would hide those that nothing varies.
        for node in [] if case.program else case.nodes:
            self._nodes.update((node.kind, EVERY_NODE))
            for name, value in _settings(node):
                is_short = isinstance(value, int) or (isinstance(value, str) and value.isidentifier())
                for holder in (node.kind, EVERY_NODE):
                    self._words[holder].update([name, f"{name}={value}"] if is_short else [name])
                if isinstance(value, str) and holds_formula(node.type, name):
                    terms = formula_text.walk(formula_text.parse(value))
                    self._functions.update(term.token[:-1] for term in terms if term.kind == "call")

    def has_option(self, node_type: str, path: str, option: object) -> bool:
        return f"{path.rpartition('.')[2]}={option}" in self._words[node_type]

    def functions(self, flowfile: About) -> Share:
        return Share.of(flowfile.functions, self._functions)

    def node_types(self, flowfile: About) -> dict[str, NodeCoverage]:
        shared = _shared(flowfile)
        return {
            name: self._node_type(name, {key: options for key, options in settings.items() if key not in shared})
            for name, settings in sorted(flowfile.settings.items())
        }

    def every_node(self, flowfile: About) -> NodeCoverage:
        return self._node_type(EVERY_NODE, _shared(flowfile))

    def _node_type(self, name: str, settings: dict[str, list[Any]]) -> NodeCoverage:
        names = [setting for setting in settings if setting not in _WIRING]
        options = [f"{setting}={option}" for setting in names for option in settings[setting]]
        return NodeCoverage(
            nodes=self._nodes[name],
            has_generator=name in NODE_KINDS or name == EVERY_NODE,
            service=None if name in NODE_KINDS else services().get(name),
            settings=Share.of(names, self._words[name]),
            options=Share.of(options, self._words[name]),
        )


def _shared(flowfile: About) -> dict[str, list[Any]]:
    """The settings of all node types, with the options that all of them offer."""
    first, *others = flowfile.settings.values()
    return {
        name: [option for option in options if all(option in other[name] for other in others)]
        for name, options in first.items()
        if all(name in other for other in others)
    }


def _settings(node: Node) -> Iterator[tuple[str, Any]]:
    yield from node.extra.items()
    yield from ((_SAVED_AS.get(p.name, p.name), p.value) for p in places(node.settings) if p.value is not None)
    if table := (node.settings or {}).get("raw_data_format"):
        yield from ((name, None) for name in ("raw_data_format", *table))
