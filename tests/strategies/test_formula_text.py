from parity.flow.formula_text import parse, walk


def test_a_formula_is_taken_apart_without_its_comments():
    terms = walk(parse('// (a note\nleft([a b], 2) + "x // y" // left('))
    assert [(term.kind, term.token) for term in terms] == [
        ("call", "left("),
        ("column", "[a b]"),
        ("literal", "2"),
        ("operator", "+"),
        ("literal", '"x // y"'),
    ]
