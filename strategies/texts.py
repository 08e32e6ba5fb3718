"""Strategies for text and for names.

Text is joined from pieces. `st.text` would do too, but it first builds a table of Unicode, which takes a second, is
saved into the current folder and differs between versions of Python.
"""

from collections.abc import Sequence

from hypothesis import strategies as st


def _joined(pieces: Sequence[str] | st.SearchStrategy[str], least: int, most: int) -> st.SearchStrategy[str]:
    piece = pieces if isinstance(pieces, st.SearchStrategy) else st.sampled_from(pieces)
    return st.lists(piece, min_size=least, max_size=most).map("".join)


def _inside(pieces: Sequence[str] | st.SearchStrategy[str]) -> st.SearchStrategy[str]:
    """One or two of the pieces: alone, or at the start, in the middle or at the end of a word."""
    side = st.sampled_from(("", "a", "b"))
    return st.tuples(side, _joined(pieces, 1, 2), side).map("".join)


# Few letters, so that one text is often equal to another, or its start, or the same in another case.
PLAIN = st.one_of(
    st.sampled_from(("a", "b", "c", "ab", "A", "a,b", "b c", "Abc", "b,c;a", " a ", "12", "x-1")),
    _joined("abcAB", 1, 3),
)

# What a cleansing step or a split is there for.
MESSY = _joined(("a", "b", " ", "Ab", "cD", "  ", ",", ", ", ";", "1", "42", "-", "_", "!", ".", "\t", "é"), 1, 6)

# Letters that change their length with their case, combining marks, other digits and spaces, and four-byte characters.
_FOREIGN_PIECES = ("é", "É", "ß", "ñ", "日本", "🙂", "İ", "ς", "Ж", "e\u0301", "٣", "€", "\u00a0", "ǆ", "ﬁ")
_FOREIGN_CHARACTER = st.integers(0xC0, 0x24F).map(chr) | st.integers(0x4E00, 0x4EFF).map(chr)
FOREIGN = st.one_of(_inside(_FOREIGN_PIECES), _joined(_FOREIGN_PIECES, 1, 1), _inside(_FOREIGN_CHARACTER))

# Text that means something else in Python, a regular expression, a format string, SQL or a formula.
_SYNTAX = (*"'\"\\\n\t[]{}().*|#%+?$^=,", "\\n", "\\d", "%s", "//", "--", '"""', "\r\n", " and ", "{0}")
_LOOKALIKES = (
    *("", " ", "it's", 'say "x"', "a\\b", "a.b", "[a]", "{a}", "007", "1.5", "-1", "1e3", "true", "None", "nan"),
    *("null", "NA", "2024-01-05", "pl.col", "ff.lit", "df_1", "df_2", "output_df", "return"),
    "a text that is longer than any line which an export would like to write, " * 2,
)
QUOTING = _inside("'\"\\\n")  # what ends or escapes a literal, and so is most often got wrong
_PRINTABLE = _inside(st.integers(0x20, 0x7E).map(chr))
AWKWARD = st.one_of(st.sampled_from(_LOOKALIKES), _inside(_SYNTAX), QUOTING, _PRINTABLE)

ANY_TEXT = st.one_of(PLAIN, AWKWARD, MESSY, FOREIGN)
NUMERALS = st.one_of(
    st.integers(0, 12).map(str),
    st.decimals(-20, 200, places=1).map(str),
    st.sampled_from(("007", "1e3", " 5", "+3", ".5", "1,000", "n/a", "")),
)

DATE_FORMATS = ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d", "%d-%m-%Y", "%Y%m%d", "%d.%m.%Y")
DATETIME_FORMATS = ("%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%d/%m/%Y %H:%M", "%Y-%m-%dT%H:%M:%SZ")

FIRST_NAMES = "abcdefghij"  # of the columns of a flow's first table
LATER_NAMES = "klmnopqrst"
NEW_NAMES = st.sampled_from((*"xyzuvw", "out", "total"))

# As people name columns. None of these needs escaping.
_NAME_WORDS = ("id", "name", "Amount", "order", "date", "Total", "key", "2024", "größe", "名", "n")
_NAME_PARTS = st.lists(st.sampled_from(_NAME_WORDS), min_size=1, max_size=3)
EVERYDAY_NAMES = st.builds(str.join, st.sampled_from(("_", " ", "", "-")), _NAME_PARTS)

# Python's words, and the names that Polars, the engine and the exporter give to things of their own.
_TAKEN_NAMES = (
    *("class", "df", "pl", "df_1", "df_2", "1", "value", "variable", "record_id", "len", "sum", "count", "index"),
    *("literal", "a_right", "right_a", "__temp__", "_temp_index_", "_a", "vals", "my col", " a", "a ", "A", "a.b"),
)
AWKWARD_NAMES = st.one_of(st.sampled_from(_TAKEN_NAMES), _inside((*"'\"\\\n[]{}(),.%#-/:", "é", "名", "🙂")))
