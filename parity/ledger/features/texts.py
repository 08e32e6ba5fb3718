"""Words for texts: names and values, formulas, code and programs."""

import keyword
import re
from collections.abc import Iterator
from functools import lru_cache

from parity.flow import formula_text
from parity.outcome import Column

_TEXT_TRAITS = {
    name: re.compile(pattern)
    for name, pattern in {
        "empty": r"\A\Z",
        "padded": r"\A\s|\s\Z",
        "space": r"\S \S",
        "quote": '"',
        "apostrophe": "'",
        "backslash": r"\\",
        "newline": r"\n",
        "tab": r"\t",
        "comma": ",",
        "bracket": r"[\[\]]",
        "brace": r"[{}]",
        "reference": r"\$\{\w+\}",
        "regex": r"[.*+?|^$()\[\]{}\\]",
        "comment": "#|//",
        "non-ascii": r"[^\x00-\x7f]",
        "number": r"(?i)(\A|,)\s*[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf)\s*(,|\Z)",
        "odd-number": r"(?i)(\A|,)\s*(\+\d.*|[-\d.]+e[-+]?\d+|-?nan|-?inf)\s*(,|\Z)|\A \d",
        "huge": r"\d{19}",
        "fraction": r"\d\.(\d|,|\Z)",
        "leading-zero": r"(\A|,)\s*-?0\d+(,|\Z)",
        "boolean": r"(?i)(\A|,)\s*(true|false)\s*(,|\Z)",
        "date": r"\d{4}-\d\d-\d\d",
        "module": r"\b(pl|ff)\.",
        "variable": r"\bdf_\d",
        "operator": r"\b(and|or)\b",
        "dunder": r"__\w+__",
        "underscores": r"\A_\w*_\Z",
        "metadata": r"\A(param_\w+|run_index)\Z",
        "suffixed": r"_right\Z|\Aright_",
        "reserved": r"\A(value|variable|vals|record_id|index|len|sum|_temp_index_|__temp__)\Z",
    }.items()
}

CODE_TRAITS = {
    name: re.compile(pattern, re.MULTILINE)
    for name, pattern in {
        "lines": r"\S.*\n\s*\S",
        "def": r"\Adef .*(\n( .*)?)*\Z",
        "helper": r"^def (.|\n)*^\w+ =",
        "return": r"^return\b",
        "output_df": r"^\s*output_df =",
        "assignment": r"^\s*\w+ =",
        "parenthesised": r"\A\s*\(",
        "prefixed-text": r"\b[rf]['\"]",
        "loop": r"^for ",
        "comment": r"#|--",
        "triple-quote": r"\('''|\(\"\"\"",
        "docstring": r'^\s*"""',
        "eager": r"collect\(\)|pl\.DataFrame\(",
        "bare-name": r"(?<![.\w])(col|lit|cs|String|datetime)\b",
        "annotation": r"-> DataFrame",
        "variable": r"\bdf_\d",
        "non-ascii": r"[^\x00-\x7f]",
        "backslash": r"\\",
        "dunder": r"__\w+__",
    }.items()
}


@lru_cache(maxsize=4096)
def text_traits(text: str) -> tuple[str, ...]:
    traits = tuple(name for name, pattern in _TEXT_TRAITS.items() if pattern.search(text))
    return (*traits, "keyword") if keyword.iskeyword(text) else traits


def text_words(name: str, text: str) -> Iterator[str]:
    return (f"{name}~{trait}" for trait in text_traits(text))


def column_words(name: str, column: Column) -> Iterator[str]:
    yield f"{name}:{column.base}"
    yield from (f"{name}:{trait}" for trait in column.traits)
    if column.base == "Datetime" and column.dtype != "Datetime(time_unit='us', time_zone=None)":
        yield f"{name}:zone" if "time_zone=None" not in column.dtype else f"{name}:unit"
    texts = (value for value in column.values if column.base == "String")
    yield from (f"{name}:holds~{trait}" for text in texts for trait in text_traits(text))


def formula_words(text: str, columns: dict[str, Column]) -> Iterator[str]:
    terms = formula_text.parse(text)
    if not terms:
        yield "formula~empty"
    everything = list(formula_text.walk(terms))
    if terms and not any(term.kind == "column" for term in everything):
        yield "formula:constant"
    if len(terms) == 1 and terms[0].kind in ("literal", "column"):
        yield f"formula:bare-{terms[0].kind}"
    for term in everything:
        if term.kind == "operator":
            yield f"op:{formula_text.OPERATORS[term.token.lower()]}"
        elif term.kind == "column":
            name = term.token[1:-1]
            yield from text_words("formula.column", name)
            yield from column_words("formula", columns[name]) if name in columns else []
        elif term.kind == "literal" and term.token[0] in "\"'":
            yield from text_words("literal", term.token[1:-1])
        elif term.kind == "literal" and term.token[0] != "$":
            yield (
                "literal:boolean"
                if term.token.isalpha()
                else "literal:exponent"
                if "e" in term.token
                else "literal:number"
            )
            yield from ["literal:huge"] * (term.token.isdigit() and int(term.token) >= 2**31)
        elif term.kind == "call":
            function = term.token[:-1]
            yield from (f"fn:{function}", f"fn:{function}#{len(list(filter(None, term.arguments)))}")
            if term.arguments[0] and not any(inner.kind == "column" for inner in formula_text.walk(term.arguments[0])):
                yield f"fn:{function}:on-constant"
            for number, argument in enumerate(filter(None, term.arguments), start=1):
                plain = len(argument) == 1 or (len(argument) == 2 and argument[0].token == "-")
                shape = argument[-1].kind if plain and argument[-1].kind != "group" else "call"
                yield f"fn:{function}.{number}={shape}"


def program_words(program: list[str]) -> Iterator[str]:
    source = "\n".join(program)
    strings = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)\"""")
    for single, double in strings.findall(source):
        yield from text_words(
            "literal", (single or double).replace("\\'", "'").replace("\\n", "\n").replace("\\t", "\t")
        )
    yield from (f"{name}={value}" for name, value in re.findall(r"\b(how|keep)='(\w+)'", source))
    bare = strings.sub("''", source)
    yield from (f"call:{name}" for name in re.findall(r"\.(\w+)\(", bare) if name not in ("from_dict", "col", "alias"))
    yield from (f"keyword:{name}" for name in re.findall(r"[(,] ?(\w\w+)=(?!=)", bare))
    symbols = formula_text.OPERATORS | {"//": "floor-divide", "~": "not"}
    yield from (f"op:{symbols[symbol]}" for symbol in re.findall(r"(?<= )(?:(?://|[-+*/%&|<>]|[=!<>]=)(?= )|~)", bare))
    yield from ["table:null"] * ("None" in bare) + ["table:empty"] * (": []" in bare)
    yield from ["table:one-row"] * bool(re.search(r": \[[^,\]]+\]", bare))
