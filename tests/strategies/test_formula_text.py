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


def test_a_space_may_stand_before_the_bracket_of_a_call():
    terms = walk(parse("IF ([a]) and (ends_with ([b], 'c ('))"))
    assert [(term.kind, term.token) for term in terms if term.kind not in ("group", "column")] == [
        ("operator", "IF"),
        ("operator", "and"),
        ("call", "ends_with("),
        ("literal", "'c ('"),
    ]
