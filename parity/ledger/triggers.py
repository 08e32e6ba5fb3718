"""The trigger language of the ledger.

A trigger is a list of terms, and all must hold. In a term, `|` separates alternatives, `&` joins words that
must hold for one and the same row of a list, `!` in front of a word says that it does not hold, and `*` is a
wildcard.
"""

import re
from collections.abc import Callable, Iterable, Set
from functools import cache

from parity.ledger.features import Features


def holds(trigger: Iterable[str], features: Features) -> bool:
    return all(_term(term)(features) for term in trigger)


@cache
def wildcard(pattern: str) -> re.Pattern[str]:
    return re.compile(".*".join(map(re.escape, pattern.split("*"))))


@cache
def _term(term: str) -> Callable[[Features], bool]:
    alternatives = [[_word(word.strip()) for word in part.split("&")] for part in term.split("|")]

    def test(features: Features) -> bool:
        return any(
            words[0](features.words)
            if len(words) == 1
            else any(all(w(row) for w in words) for row in features.items.values())
            for words in alternatives
        )

    return test


def _word(word: str) -> Callable[[Set[str]], bool]:
    if word.startswith("!"):
        positive = _word(word[1:])
        return lambda words: not positive(words)
    if "*" in word:
        return lambda words: any(map(wildcard(word).fullmatch, words))
    return lambda words: word in words
