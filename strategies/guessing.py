"""Settings that no generator knows, guessed from their model. The engine turns down the guesses that do not fit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from parity.flow.case import Settings
from parity.flow.vocabulary import WIRING_SETTINGS
from parity.outcome import Profile
from parity.strategies.draw import Draw
from parity.strategies.grammar import formula

Model = dict[str, dict[str, Any]]  # the settings of one node type, as in `About.paths`

_DEFAULT_SHARE = 0.35  # of the settings that have one
_NAMES_A_NEW_COLUMN = re.compile(r"out|new|alias|result|name$")
_NAMES_A_COLUMN = re.compile(r"col|field|key|(^|_)(by|on|subset|index)$")


@dataclass
class Guesser:
    g: Draw
    model: Model
    tables: Sequence[Profile]
    wanted: str = ""  # the path of a setting for which there must be room

    def table_for(self, path: str) -> Profile:
        tables = self.tables or [Profile((), None)]
        return tables[-1] if re.search("right|other|second", path) else tables[0]

    def group(self, prefix: str) -> Settings:
        """The settings whose paths start like this. Where that is one of several models, it chooses one."""
        steps = list(dict.fromkeys(p.removeprefix(prefix).split(".")[0] for p in self.model if p.startswith(prefix)))
        if tags := [step for step in steps if "=" in step]:
            fitting = [tag for tag in tags if self.wanted.startswith(f"{prefix}{tag}.")]
            name, _, tag = self.g.pick(fitting or tags).partition("=")
            return self.group(f"{prefix}{name}={tag}.") | {name: tag}
        own = {name: prefix + name for name in steps if name not in WIRING_SETTINGS}
        return {name: self.setting(path) for name, path in own.items() if not self._keeps_its_default(path)}

    def _keeps_its_default(self, path: str) -> bool:
        return "default" in self.model[path] and self.g.chance(_DEFAULT_SHARE)

    def setting(self, path: str, options: Sequence[Any] = ()) -> Any:
        if not self.model[path].get("list"):
            return self._value(path, options)
        values = [self._value(path, options) for _ in range(self.g.between(1, self.g.most(2)))]
        return list({repr(value): value for value in values}.values())

    def _value(self, path: str, options: Sequence[Any]) -> Any:
        g, setting = self.g, self.model[path]
        if listed := options or setting.get("options"):
            return g.option(listed)
        if any(other.startswith(f"{path}.") for other in self.model):
            return self.group(f"{path}.")
        if isinstance(default := setting.get("default"), bool):
            return not default
        match setting.get("type") or g.pick(("bool", "int", "str")):
            case "bool":
                return g.flag()
            case "int":
                return -1 if g.chance(0.08) else g.count(0, 5)
            case "float":
                return g.pick((0.5, 0.25, 2.5, 1.0, 0.0))
        return self._text(path.rpartition(".")[2], self.table_for(path))

    def _text(self, name: str, table: Profile) -> str:
        g = self.g
        if table.columns and re.search("formula|expression|condition", name):
            return formula(g, table)
        is_new, is_column = _NAMES_A_NEW_COLUMN.search(name), _NAMES_A_COLUMN.search(name)
        if is_new and (not table.columns or g.chance(0.6 if is_column else 0.9)):
            return g.new_name(table.names)
        return g.column(table).name if table.columns and (is_column or g.chance(0.3)) else g.text()
