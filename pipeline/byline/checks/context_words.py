"""The words beside a figure, which tell what it is a figure of."""

import re

from byline.checks.thresholds import (
    ACROSS_CLAUSES,
    CHARACTER_WEIGHT,
    CONTEXT_CHARACTERS,
    FADING,
    GRAMMAR_WEIGHT,
    LEAST_CONTEXT,
    OTHER_SIDE,
)
from byline.checks.words import stem
from byline.text.scripts import HIRAGANA, UNSPACED
from byline.text.terms import STOP_WORDS

Context = dict[tuple[str, bool], float]

CLAUSE_BREAK = re.compile(r"[;、。]|,(?![0-9])| (?:and|but|while|whereas|with) ")
_TOKEN = re.compile(
    rf"(?P<cut>{CLAUSE_BREAK.pattern})|(?P<kana>[{HIRAGANA}])|(?P<wide>[{UNSPACED}])"
    rf"|[0-9]+(?:[.,][0-9]+)+|[^\W_{UNSPACED}]+"
)
_ROLES = ("from", "to", "by")  # Just before a figure, these are all that tell it from its neighbour.


def context_words(text: str, start: int, end: int) -> Context:
    """Each word, with whether it comes after the figure. A nearer one weighs more."""
    lower = text.lower()
    found: Context = {}
    before = list(_TOKEN.finditer(lower, max(start - CONTEXT_CHARACTERS, 0), start))[::-1]
    for is_after, tokens in (
        (False, before),
        (True, list(_TOKEN.finditer(lower, end, end + CONTEXT_CHARACTERS))),
    ):
        weight = 1.0
        for token in tokens:
            if token["cut"]:
                weight *= ACROSS_CLAUSES
                continue
            is_slight = token["kana"] or (token[0] in STOP_WORDS and (weight < 1 or token[0] not in _ROLES))
            worth = GRAMMAR_WEIGHT if is_slight else CHARACTER_WEIGHT if token["wide"] else 1
            found.setdefault((stem(token[0]), is_after), weight * worth)
            weight *= FADING ** max(worth, CHARACTER_WEIGHT)
    return found


def context_similarity(own: Context, other: Context) -> float:
    """From 0 to 1. A word on the figure's other side counts for less."""
    shared = sum(
        max(min(weight, other.get((word, side), 0)), OTHER_SIDE * min(weight, other.get((word, not side), 0)))
        for (word, side), weight in own.items()
    )
    return shared / max(sum(own.values()), LEAST_CONTEXT)
