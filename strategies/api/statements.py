"""Whole programs, grown statement by statement. A statement is kept once a trial run has accepted it.

Plain Polars makes that run, so a call that Flowfile gets wrong is not turned down. Only a call that Polars lacks is
tried on Flowfile.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from hypothesis.strategies import SearchStrategy

from parity.flow.program_syntax import CONSTRUCTORS, DECLARING, PARAMETER
from parity.flow.program_text import branch
from parity.flow.signatures import (
    FACT,
    FRAME,
    FRAMES,
    GROUPS,
    MODULE,
    SELECTOR,
    VIEW,
    Api,
    Method,
    is_in_polars,
    method_key,
)
from parity.outcome import Profile
from parity.strategies.api import conventions, sources
from parity.strategies.api.arguments import WORD, CallDrawer, Frame
from parity.strategies.api.expressions import STYLES, Expressions
from parity.strategies.draw import Draw, UnfitError, Word, strategy_of
from parity.strategies.values import PLAIN_TYPES

MAX_CHAIN = 5
MAX_FAN = 8
_FAN_SHARE = 0.4
_OWN_SHARE = 0.15  # of the programs use what plain Polars lacks
_WRITTEN_OUT_WEIGHT = 12  # Flowfile has code of its own for such a method, and only hands the others on to Polars
_CONSUMED_SHARE = 0.3  # of the frames that a wanted method gives
_SELF_MERGE_SHARE = 0.15  # of the joins and concatenations get one frame twice
_MERGES = (f"{FRAME}.join", f"{MODULE}.concat")
_PARAMETER_TYPES = {"Int64": "integer", "Float64": "float", "String": "string"}
_TRIES = 4  # for a method that was drawn by chance
_TRIES_WHEN_WANTED = 10
# Where an expression stands decides which node Flowfile makes of it.
_PLACES = (
    "with_columns({})",
    "with_columns({}.alias(<new>))",
    "select({}.alias(<new>))",
    "with_columns(x={})",
    "select({})",
    "with_columns({}.alias(<new>))",
    "group_by(<column>).agg({}.alias(<new>))",
    "with_columns({}.over(<column>).alias(<new>))",
)
_PLACES_OF_SEVERAL = ("select({})", "with_columns({})", "group_by(<column>).agg({})")  # columns, which take no alias


@dataclass
class ProgramRecipe:
    api: Api
    peek: Callable[[list[str], bool], Profile | None]  # as `Worker.peek_program`
    avoid: Callable[[str], bool] = lambda statement: False
    words: Sequence[Word] = ()
    abilities: Collection[str] = ()  # as in `About`

    @cached_property
    def callable(self) -> list[Method]:
        return conventions.callable_methods(self.api)


def statements(
    recipe: ProgramRecipe, features: Iterable[str] | None = None, also: Iterable[str] = (), wanted: Sequence[str] = ()
) -> SearchStrategy[list[str]]:
    """`wanted` holds the keys of methods and keywords. Each method among them gets a statement for each mention."""
    return strategy_of(lambda g: _draw_program(g, recipe, wanted), features, also, words=recipe.words)


def _draw_program(g: Draw, recipe: ProgramRecipe, wanted: Sequence[str]) -> list[str]:
    program = _Program(g, recipe, wanted)
    if wanted:
        methods = [recipe.api[key] for key in wanted if key == method_key(key)]
        program.fan(methods, _TRIES_WHEN_WANTED)
    elif g.chance(_OWN_SHARE):
        own = [method for method in recipe.callable if not method.in_polars and method.owner == FRAME]
        program.fan(g.some(own, 1, 3), _TRIES)
    elif g.chance(_FAN_SHARE):
        program.fan([program.any_method(on_a_frame=False) for _ in range(g.between(1, MAX_FAN))], _TRIES)
    else:
        program.chain([program.any_method(on_a_frame=g.chance(0.65)) for _ in range(g.between(1, MAX_CHAIN))])
    return program.statements


def _looking_at(method: Method, drawer: CallDrawer) -> str:
    """A frame that holds what the method says. Of a view, only that there is one can be compared."""
    looked_at = drawer.frame.name
    if method.name != "__repr__":
        looked_at += f".{method.name if method.is_property else drawer.call(method)}"
    cell = f"repr({looked_at})" if method.gives == FACT else f"bool(repr({looked_at}))"
    return f"ff.from_dict({{{method.gives!r}: [{cell}, None]}})"  # Flowfile takes a single row for a list


class _Program:
    def __init__(self, g: Draw, recipe: ProgramRecipe, wanted: Sequence[str]) -> None:
        self.g, self.recipe, self.wanted = g, recipe, wanted
        self.statements: list[str] = []
        self._frames: list[Frame] = []  # those that later statements may read
        self._newest: Frame  # whether or not they may
        self._types: list[str] = []  # of the first table
        self._parameters: list[tuple[str, str]] = []  # each as code, after the type of its value
        self._style = g.pick(STYLES)

    def any_method(self, on_a_frame: bool) -> Method:
        current = [method for method in self.recipe.callable if method.in_polars and not method.is_deprecated]
        fitting = [method for method in current if (method.owner in (FRAME, GROUPS)) == on_a_frame]
        written_out = [method for method in fitting if method.function]
        share = _WRITTEN_OUT_WEIGHT * len(written_out) / (_WRITTEN_OUT_WEIGHT * len(written_out) + len(fitting))
        return self.g.pick(written_out if self.g.chance(round(share, 2)) else fitting)

    def fan(self, methods: list[Method], tries: int) -> None:
        """Nearly all read the first table, so that none hides another's result."""
        first = self._start(methods, narrow=False)
        for method in methods:
            if method.gives == VIEW:
                self._add_view(method, tries)
                continue
            is_below = method.owner == FRAME and self.g.chance(0.2)
            made = self._add_call(method, self.g.pick(self._frames) if is_below else first, tries)
            if made and self._inherited_parameters(made):
                self._add_operators(made)
            elif made and self.wanted and method.gives == FRAME and self.g.chance(_CONSUMED_SHARE):
                self._add_consumer(made)
            if not self.wanted or (method.function and method.owner not in (FRAME, GROUPS) and self.g.chance(0.5)):
                self._add_operators(first)

    def chain(self, methods: list[Method]) -> None:
        g = self.g
        frame = self._start(methods, narrow=True)
        for method in methods:
            if g.chance(0.2):  # an older one makes a branch
                frame = g.pick(self._frames)
            made = self._add_call(method, frame, _TRIES)
            if method.owner not in (FRAME, GROUPS) and g.chance(0.5):
                made = self._add_operators(frame)
            frame = made or frame

    # Sources

    def _start(self, methods: list[Method], narrow: bool) -> Frame:
        g = self.g
        further = {word for method in methods for word in WORD.findall("".join(conventions.receivers(method)))}
        if g.sometimes("rare-types"):
            further.add(g.pick(sources.FURTHER_TYPES))
        self._types = sources.column_types(g, further, narrow)
        return self._add_source(sources.column_names(g, len(self._types)))

    def _add_source(self, names: list[str]) -> Frame:
        code = f"ff.{self.g.pick(CONSTRUCTORS)}({sources.table(self.g, names, self._types)!r})"
        return self._keep(code, self._peek(code, on_polars=True) or Profile((), 0))

    def _other_frame(self, this: Frame) -> Frame:
        """A second table shares the first one's types, and some or all of its names."""
        g = self.g
        if g.chance(_SELF_MERGE_SHARE):
            return this
        if len(self._frames) > 1 and g.chance(0.4):
            return g.pick(self._frames)
        return self._new_branch()

    def _new_branch(self) -> Frame:
        """It has a graph of its own, which a merge must take over with all that it holds."""
        g, names = self.g, self._frames[0].table.names
        source = self._add_source(sources.column_names(g, len(names), kept=names[: g.pick((1, 2, len(names)))]))
        return ((g.chance(0.5) or "parameters" in g.features) and self._add_operators(source)) or source

    # Statements

    def _add_consumer(self, made: Frame) -> None:
        """What a frame holds besides its rows shows only further on, above all on either branch of a merge."""
        g = self.g
        if g.chance(0.3):
            self._add_call(self.any_method(on_a_frame=True), made, _TRIES)
            return
        left, right = g.shuffled([made, self._new_branch()])
        merge = g.pick([self.recipe.api[key] for key in _MERGES if key in self.recipe.api])
        if (merged := self._add_call(merge, left, _TRIES, right)) and g.chance(0.6):
            self._add_operators(merged)

    def _add_call(self, method: Method, frame: Frame, tries: int, other: Frame | None = None) -> Frame | None:
        keys = (method.key, *(key for key in self.wanted if method_key(key) == method.key))
        on_polars = frame.is_on_polars and all(is_in_polars(key, self.recipe.api) for key in keys)
        for attempt in range(tries):
            wanted = self.wanted if attempt < tries - 2 else ()  # the method is worth a call without them too
            drawer = CallDrawer(
                self.g, self.recipe.api, frame, lambda: other or self._other_frame(frame), on_polars, wanted
            )
            drawer.keyword_factor = 1 - attempt / tries
            with suppress(UnfitError):
                code, term = self._call(method, drawer)
                if (table := self._accepted(code, on_polars)) is None:
                    continue
                is_built_upon = on_polars and method.name not in conventions.NEVER_BUILT_UPON
                is_built_upon &= method.gives not in (FACT, VIEW)
                if term and is_built_upon and (method.function or not self.wanted):
                    self._note_term(frame, term)
                made = self._keep(code, table, is_built_upon)
                made.is_on_polars = on_polars
                return made if made is self._frames[-1] else None
        return None

    def _add_view(self, method: Method, tries: int) -> None:
        """Of the newest frame, since what a view shows depends on the node that made the frame."""
        if before := self.recipe.api.get(f"{FRAME}.{conventions.CALLED_AFTER.get(method.name)}"):
            self._add_call(before, self._frames[0], tries)
        viewed = self._newest
        self._add_call(method, viewed, tries)
        self._newest = viewed

    def _call(self, method: Method, drawer: CallDrawer) -> tuple[str, str | None]:
        """The code of a frame, and the expression in it if the method gives one."""
        g, api, name = self.g, self.recipe.api, drawer.frame.name
        if method.gives in (FACT, VIEW):
            return _looking_at(method, drawer), None
        if SELECTOR in (method.gives, method.owner):
            before, after = map(drawer.filled, g.pick(_PLACES_OF_SEVERAL).split("{}"))
            term = drawer.selector(method) if method.gives == SELECTOR else drawer.on_an_expression(method)
            return f"{name}.{before}{term}{after}", None
        if (method.owner, method.gives) == (MODULE, FRAME):
            return f"ff.{drawer.call(method)}", None
        if method.owner == GROUPS:
            return f"{name}.{drawer.call(api[f'{FRAME}.group_by'])}.{drawer.call(method)}", None
        if method.owner != FRAME:
            term = f"ff.{drawer.call(method)}" if method.owner == MODULE else drawer.on_an_expression(method)
            before, after = map(drawer.filled, g.pick(_PLACES).split("{}"))
            return f"{name}.{before}{term}{after}", term
        code = f"{name}.{drawer.call(method)}"
        if method.gives == GROUPS:
            return f"{code}.{drawer.call(api[f'{GROUPS}.agg'])}", None
        return (f"{code}[{g.between(0, 1)}]" if method.gives == FRAMES else code), None

    def _note_term(self, frame: Frame, term: str) -> None:
        """Later expressions may hold it, if it has a fixed value for each row."""
        table = self._peek(f"{frame.name}.with_columns({term}.alias('term'))", on_polars=True)
        if table and table.rows is not None:
            frame.expressions.terms[table.columns[-1].base].append(term)

    def _add_operators(self, frame: Frame) -> Frame | None:
        g = self.g
        with suppress(UnfitError):
            dtype = g.pick((*PLAIN_TYPES, "Boolean"))
            expression = frame.expressions.of(dtype, g.weighted({1: 1, 2: 3, 3: 2}))
            if "frame_parameters" in self.recipe.abilities and g.sometimes("parameters", 0.8):
                dtype, expression = "Boolean", self._compared_with_a_parameter(frame)
            if dtype == "Boolean" and g.chance(0.6):
                code = f"{frame.name}.filter({expression})"
            else:
                code = f"{frame.name}.with_columns({expression}.alias({g.target_name(frame.table)!r}))"
            if table := self._accepted(code, on_polars=True):
                return self._keep(code, table)
        return None

    def _inherited_parameters(self, frame: Frame) -> list[tuple[str, str]]:
        above = "".join(branch([*self.statements, frame.name], len(self.statements)))
        return [(base, parameter) for base, parameter in self._parameters if parameter in above]

    def _compared_with_a_parameter(self, frame: Frame) -> str:
        """One that a statement above the frame has declared, if there is one. A merge must hand it on."""
        g = self.g
        if inherited := self._inherited_parameters(frame):
            base, value = g.pick(inherited)
        else:
            base = g.column(frame.table, *_PARAMETER_TYPES).base
            default, name = frame.expressions.constant(base), f"p{len(self.statements) + 1}"
            parameter = f"ff.{PARAMETER}({name!r}, default={default}, type={_PARAMETER_TYPES[base]!r})"
            self._parameters.append((base, parameter))
            value = f"ff.{DECLARING}({frame.name}, {parameter})"
        return f"(ff.col({g.column(frame.table, base).name!r}) {g.pick(('==', '!=', '>='))} {value})"

    def _accepted(self, code: str, on_polars: bool) -> Profile | None:
        """Not if its rows are left to chance, since no more than its schema could be compared."""
        table = self._peek(code, on_polars)
        if table is None or (on_polars and table.rows is None) or self.recipe.avoid(self._statement(code)):
            return None
        return table

    def _peek(self, code: str, on_polars: bool) -> Profile | None:
        program = [*self.statements, self._statement(code)]
        return self.recipe.peek(branch(program, len(program) - 1), on_polars)

    def _statement(self, code: str) -> str:
        return f"df{len(self.statements) + 1} = {code}"

    def _keep(self, code: str, table: Profile, is_built_upon: bool = True) -> Frame:
        self.statements.append(self._statement(code))
        frame = self._newest = Frame(f"df{len(self.statements)}", Expressions(self.g, table, self._style))
        if is_built_upon and (table.columns or not self._frames):
            self._frames.append(frame)
        return frame
