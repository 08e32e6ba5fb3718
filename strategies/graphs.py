"""Whole flows, grown node by node from the engine's frames so far."""

from collections.abc import Sequence
from dataclasses import replace

from hypothesis.strategies import SearchStrategy

from parity.flow.case import Case, Edge, Node, Port
from parity.flow.node_types import node_type
from parity.strategies.builder import Builder, Output
from parity.strategies.draw import NODE_KINDS, Draw, NodeKind, strategy_of
from parity.strategies.nearby.redrawing import rebuild
from parity.strategies.nodes.filters import plain_split
from parity.strategies.nodes.sources import typed_file
from parity.strategies.recipes import Aim, Recipe

QUIET_STEP = "quiet"  # in a chain: a node for which an export has no code
MAX_STEPS = 10
LARGE_STEPS = (30, 40)
MANY_INPUTS = (11, 12)  # past input_9, a name's place in the alphabet is not its number
_MEASURED_SHARE = 0.25  # of the flows are a chain as long as a number in the changed code, where it has one
_MOST_WANTED_TYPES = 4
_LARGE_SWARM = 12
_SOURCE_TRIES = 4
_FAN_MISSES = 2  # then the table is taken not to suit the node type
_QUIET_KINDS = (
    NodeKind("select", lambda g, table: {"select_input": [], "keep_missing": True}),
    NodeKind("explore_data", lambda g, table: {}, passes_through=True),
)
_SPLIT = NodeKind("filter", plain_split)
_MOST_STEPS_BETWEEN = 3
# The export of a manual input gets many rare types wrong, which would hide what the nodes below do with them.
_BETTER_IN_A_FILE = frozenset({"rare-types", "nested-types", "huge-frames"})
_TYPED_FILE = NodeKind("read", typed_file, (0,))
_ANY_SHAPE = Aim()


def flows(recipe: Recipe, aim: Aim = _ANY_SHAPE) -> SearchStrategy[Case]:
    return strategy_of(lambda g: _Flow(g, recipe, aim).draw(), aim.features, aim.also, aim.turn, recipe.words)


class _Flow:
    def __init__(self, g: Draw, recipe: Recipe, aim: Aim) -> None:
        self.g = g
        self.aim = aim
        g.own_tables, g.wanted_functions = recipe.tables, recipe.functions
        self.builder = Builder(g, recipe, aim.candidates)
        # Hypothesis favours the first, and shrinks toward it.
        heaviest_first = sorted(recipe.weights.items(), key=lambda item: -item[1])
        self.sources = {name: weight for name, weight in heaviest_first if NODE_KINDS[name].is_source}
        self.steps = {name: weight for name, weight in heaviest_first if name not in self.sources}
        if not self.sources or aim.fan or recipe.tables is not None:
            self.sources = {"manual_input": 1.0}
        if "development-mode" in g.features:
            g.case.settings["execution_mode"] = "Development"

    def draw(self) -> Case:
        g, aim = self.g, self.aim
        if aim.start is not None:
            self.vary(aim.start)
        elif aim.fan:
            self.fan(NODE_KINDS[aim.fan])
        elif aim.chain:
            self.chain([g.pick(_QUIET_KINDS) if name == QUIET_STEP else NODE_KINDS[name] for name in aim.chain])
        else:
            self.any_shape()
        return self.finished()

    # Shapes

    def fan(self, kind: NodeKind) -> None:
        """No node stands below another to hide its result, and each gets the whole table."""
        self.prepare_for([kind])
        company = self.company(kind) if self.aim.width > 1 else []
        if company and node_type(kind.type).can_close:  # most of its code shows only in what stands below it
            self.add_source()
            self.g.repeat(lambda last: self.step([kind, *company], last), MAX_STEPS, again=0.85)
            return
        inputs = self.choose_inputs(kind, new_source=0.8)
        if inputs is None:
            return
        if company and self.g.chance(0.5):
            inputs = [self.below(output, self.g.pick(company)) for output in inputs]
        misses = 0
        for _ in range(self.aim.width):
            self.g.next_turn()
            if misses < _FAN_MISSES and self.builder.add(kind, inputs, leaf=True) is None:
                misses += 1

    def chain(self, kinds: list[NodeKind]) -> None:
        self.prepare_for(kinds)
        above = None if kinds[0].is_source else self.add_source()
        for place, kind in enumerate(kinds, 1):
            inputs = self.choose_inputs(kind, first=above)
            made = None if inputs is None else self.builder.add(kind, inputs, leaf=place == len(kinds))
            if made:
                above = self.g.pick(made)

    def any_shape(self) -> None:
        g = self.g
        swarm = self.swarm()
        links = [kind for kind in swarm if not node_type(kind.type).ends_flow]
        if links and (length := g.length(most=LARGE_STEPS[0], share=_MEASURED_SHARE)):
            self.chain([g.pick(links) for _ in range(length)])
            return
        self.prepare_for(swarm)
        self.add_source()
        if not swarm:
            return
        if "large-graphs" in g.features:
            size = g.between(*LARGE_STEPS)
            for _ in range(2 * size):
                if len(g.case.nodes) < size:
                    self.step(swarm)
            return
        g.repeat(lambda last: self.step(swarm, last), MAX_STEPS, again=0.75)

    def vary(self, start: Case) -> None:
        rebuild(self.builder, start, self.aim.redraw, see_all=bool(self.aim.grow or self.aim.consumers))
        last = [output for output in self.builder.outputs if output.port.node == start.nodes[-1].id]
        for kind in [NODE_KINDS[name] for name in self.aim.consumers if last]:
            if inputs := self.choose_inputs(kind, first=self.g.pick(last), new_source=1):
                self.builder.add(kind, inputs, leaf=True)
        swarm = self.swarm() if self.aim.grow else []
        for _ in range(self.aim.grow if swarm else 0):
            self.step(swarm)

    # Their parts

    def swarm(self) -> list[NodeKind]:
        """A few node types for this flow, so that they meet each other more than once."""
        if not self.steps:
            return []
        if "large-graphs" in self.g.features:  # the light types are slow, or often fail
            common = {name: weight for name, weight in self.steps.items() if weight > 1} or self.steps
            return [NODE_KINDS[self.g.weighted(common)] for _ in range(_LARGE_SWARM)]
        size = self.g.pick((1, 2, 3, 3, 4, 6, 8))
        swarm = [NODE_KINDS[self.g.weighted(self.steps)] for _ in range(size)]
        return swarm + self.company(swarm[0])

    def company(self, kind: NodeKind) -> list[NodeKind]:
        allowed = [NODE_KINDS[name] for name in kind.company if name in self.steps]
        return allowed if allowed and self.g.mixes_features and self.g.chance(0.5) else []

    def prepare_for(self, kinds: Sequence[NodeKind]) -> None:
        """Have the sources hold what the first few of these nodes need."""
        g = self.g
        wanted: list[str] = []
        for kind in kinds[:3]:
            for dtype in kind.needs:
                if wanted.count(dtype) < kind.needs.count(dtype):
                    wanted.append(dtype)
            if g.mixes_features:
                g.features |= {feature for feature in kind.likes if g.chance(0.5)}
        g.wanted_types = [*self.aim.types, *wanted[:_MOST_WANTED_TYPES]]

    def step(self, swarm: list[NodeKind], last: bool = False) -> None:
        g = self.g
        kind = g.pick(swarm)
        branches = [output for output in self.builder.outputs if output.gated and not output.used]
        if branches and "union" in self.steps and g.chance(0.35):
            self.rejoin(branches[-3:], kind)
            return
        inputs = self.choose_inputs(kind)
        if inputs and self.allows(_QUIET_KINDS) and g.chance(0.06):
            inputs[0] = self.below(inputs[0], g.pick(_QUIET_KINDS))
        if inputs and len(inputs) == 2 and g.chance(0.15):  # a diamond
            inputs[1] = self.below(inputs[0], g.pick(swarm), otherwise=inputs[1])
        if inputs is not None:
            self.builder.add(kind, inputs, leaf=last)

    def allows(self, kinds: Sequence[NodeKind]) -> bool:
        return all(kind.type in self.steps for kind in kinds)

    def below(self, above: Output, kind: NodeKind, otherwise: Output | None = None) -> Output:
        """The output of a new node with that one input, if such a node can be made."""
        continues = kind.passes_through or not node_type(kind.type).ends_flow
        made = self.builder.add(kind, [above]) if 1 in kind.inputs and continues else None
        return made[-1] if made else otherwise or above

    def rejoin(self, branches: list[Output], kind: NodeKind) -> None:
        """The usual way out of a gate: work on its branches, then a union of them, or with another frame."""
        g = self.g
        ends = [self.below(branch, kind) if g.chance(0.7) else branch for branch in branches]
        inputs = list({output.port.node: output for output in ends}.values())
        others = [output for output in self.builder.outputs if all(output.port.node != o.port.node for o in inputs)]
        if others and (len(inputs) == 1 or g.chance(0.2)):
            inputs.append(g.pick(others))
        self.builder.add(NODE_KINDS["union"], g.shuffled(inputs))

    def add_source(self) -> Output | None:
        for _ in range(_SOURCE_TRIES):
            if made := self.builder.add(self.source_kind(), []):
                return made[0]
        return None

    def source_kind(self) -> NodeKind:
        g = self.g
        may_read = "read" in self.builder.recipe.weights and g.own_tables is None
        if may_read and g.features & _BETTER_IN_A_FILE and g.chance(0.6):
            return _TYPED_FILE
        return NODE_KINDS[g.weighted(self.sources)]

    def choose_inputs(
        self, kind: NodeKind, first: Output | None = None, new_source: float = 0.45
    ) -> list[Output] | None:
        """Mostly the newest output, which makes chains. Older ones make fan-out, diamonds and self-joins."""
        g = self.g
        count = g.option([count for count in kind.inputs if count or first is None] or [0])
        chosen = [first] if first and count else []
        takes_any_number = node_type(kind.type).any_inputs and not kind.sides
        if takes_any_number and g.sometimes("many-inputs", 0.8):
            return self.many_inputs(chosen)
        while len(chosen) < count:
            # A saved flow keeps one handle per pair of nodes, and lists an input once.
            taken = {output.port.node: output for output in chosen}
            free = [o for o in self.builder.outputs if o.port.node not in taken or (kind.sides and o in chosen)]
            unused = [output for output in free if not output.used and output not in chosen]
            if not free or (chosen and not unused and g.chance(new_source)):
                source = self.add_source()
                if source is None:
                    return None
                chosen.append(source)
            elif unused and not g.chance(0.2):
                chosen.append(unused[-1])
            else:
                chosen.append(g.pick(free))
        if "detours" in g.features and self.allows((*_QUIET_KINDS, _SPLIT)):
            chosen = [self.with_steps_between(output) if g.chance(0.7) else output for output in chosen]
            if chosen and g.chance(0.5):  # or a long flow would hold little else
                g.features -= {"detours"}
        return g.shuffled(chosen)

    def with_steps_between(self, output: Output) -> Output:
        """By way of nodes that an export leaves out or gives two variables, so that it must track the right one."""
        g = self.g
        if "sort" in self.steps and g.chance(0.5):  # with a second reader, the frame must keep a variable of its own
            self.builder.add(NODE_KINDS["sort"], [output], leaf=True)
        kinds = g.some((*_QUIET_KINDS, _SPLIT), 1, 2)
        for _ in range(g.between(1, _MOST_STEPS_BETWEEN)):
            if made := self.builder.add(g.pick(kinds), [output]):
                output = made[-1] if g.chance(0.7) else made[0]
        return output

    def many_inputs(self, chosen: list[Output]) -> list[Output]:
        """Tiny tables that each tell which one they are. Once is enough for a flow."""
        self.g.features -= {"many-inputs"}
        for place in range(len(chosen), self.g.pick(MANY_INPUTS)):
            table = {"columns": [{"name": "a", "data_type": "Int64"}], "data": [[place]]}
            numbered = NodeKind("manual_input", lambda g, table=table: {"raw_data_format": table}, (0,))
            chosen = chosen + (self.builder.add(numbered, []) or [])
        return chosen

    def leave_unfinished(self, above: Output) -> None:
        """A node that was never set up or lacks an input, and perhaps one below it. Neither side is to run them."""
        g = self.g
        unfinished = Node(self.builder.free_id(), "sort", None, [Edge(above.port)])
        if "wait_for" in self.steps and g.chance(0.5):
            unfinished = replace(unfinished, type="wait_for", settings={})
        g.case.nodes.append(unfinished)
        if "record_count" in self.steps and g.chance(0.5):
            g.case.nodes.append(Node(self.builder.free_id(), "record_count", {}, [Edge(Port(unfinished.id))]))

    def to_show(self, output: Output) -> NodeKind | None:
        """What must stand below an output for its node's work to be compared."""
        g = self.g
        node = g.case.node(output.port.node)
        # An export returns only a final node's first output, and a gate shows only in the code of a node below it.
        if node.routes and g.chance(0.9):
            return NODE_KINDS["sort" if output.gated and g.chance(0.8) else "explore_data"]
        if output.feeds_an_error:
            return NODE_KINDS["explore_data"]
        # A trained model shows only where it is applied, which may be several nodes further down.
        above = {other.type for other in g.case.upstream([node.id]).nodes}
        showing = next((kind for kind in NODE_KINDS.values() if kind.below in above), None)
        return showing if showing and showing.type not in above else None

    def finished(self) -> Case:
        g, builder = self.g, self.builder
        for output in [output for output in builder.outputs if not output.used]:
            if kind := self.to_show(output):
                builder.add(kind, [output], leaf=True)
        if builder.outputs and g.sometimes("stale-settings", 0.2):
            self.leave_unfinished(g.pick(builder.outputs))
        if not g.case.nodes:
            builder.recipe = replace(builder.recipe, avoid=None, peek=lambda case: [])
            builder.add(NODE_KINDS["manual_input"], [])
        return g.case
