"""Templates, and the filters that keep a flow's text as text in them."""

import re
import shlex
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from parity.outcome import Excerpt

if TYPE_CHECKING:
    import jinja2

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_MARKUP = re.compile(r"[\\`*_|<>\[\]&$~@#!]")


def printable(text: object) -> str:
    """Without characters that a terminal would act on."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


def one_line(text: object) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def last_line(text: object) -> str:
    return str(text).strip().rpartition("\n")[2]


def counted(count: int, noun: str) -> str:
    """As in "1 row" and "2,000 rows"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def command_line(*words: object) -> str:
    """A `parity` command that a shell reads back as these words."""
    return shlex.join(["parity", *map(str, words)])


def _fenceable(text: str) -> str:
    # GitHub does not honour fences past a certain length, so break up very long runs of backticks.
    return re.sub(r"`{40}(?=`)", r"\g<0> ", text)


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def code(text: object) -> str:
    """A Markdown code span, in which nothing is markup, a link or a mention."""
    line = _fenceable(one_line(text))
    fence = _fence(line, 1)
    if line and line == line.strip("` "):
        return f"{fence}{line}{fence}"
    return f"{fence} {line} {fence}"  # Markdown strips one space from each end


def block(text: object, language: str = "") -> str:
    lines = _fenceable(printable(text)).rstrip("\n")
    return f"{_fence(lines, 3)}{language}\n{lines}\n{_fence(lines, 3)}"


def prose(text: object) -> str:
    """Markdown that shows the text as it is, also in a table."""
    return _MARKUP.sub(_escaped, one_line(text))


def _escaped(found: re.Match[str]) -> str:
    character = found[0]
    if character in "@#":  # GitHub makes a mention or a link of these even behind a backslash
        return f"&#{ord(character)};"
    return f"\\{character}"


def grid(rows: Sequence[Sequence[str]]) -> str:
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def excerpt_text(excerpt: Excerpt) -> str:
    if not excerpt.schema:
        return "(no columns)"
    return grid([list(excerpt.schema), list(excerpt.schema.values()), *excerpt.rows])


@cache
def _templates() -> "jinja2.Environment":
    import jinja2  # only now, since even --help imports this module

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("parity"),
        autoescape=jinja2.select_autoescape(["html.j2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(code=code, prose=prose, block=block, excerpt=excerpt_text, repr=repr)
    return templates


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)
