"""The one reducer ends where no pass helps, and only ever holds what the predicate has accepted."""

from hypothesis import given
from hypothesis import strategies as st

from parity.findings.reducing import reduce, spans, without


def shorter(items):
    return (without(items, span) for span in spans(len(items)))


def lower(items):
    return ([*items[:place], item - 1, *items[place + 1 :]] for place, item in enumerate(items) if item)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=30), st.data())
def test_it_ends_at_a_minimum_that_still_fails(items, data):
    least = data.draw(st.integers(0, sum(items)))
    best = reduce(items, [shorter, lower], lambda _, less: less if sum(less) >= least else None, lambda: False)
    assert sum(best) == least
    assert len(best) == 1 or 0 not in best


def test_it_stops_when_it_is_told_to():
    accepted = []
    best = reduce([5, 5], [lower], lambda _, less: accepted.append(less) or less, lambda: len(accepted) == 2)
    assert best == [3, 5]
