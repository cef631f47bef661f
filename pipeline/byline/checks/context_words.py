"""The company that a figure keeps: the words beside it, which tell what it is a figure of."""

import re

from byline.checks.words import stem
from byline.text.scripts import HIRAGANA, UNSPACED
from byline.text.terms import STOP_WORDS

Company = dict[tuple[str, bool], float]

CLAUSE_BREAK = re.compile(r"[;、。]|,(?![0-9])| (?:and|but|while|whereas|with) ")
_TOKEN = re.compile(
    rf"(?P<cut>{CLAUSE_BREAK.pattern})|(?P<kana>[{HIRAGANA}])|(?P<wide>[{UNSPACED}])"
    rf"|[0-9]+(?:[.,][0-9]+)+|[^\W_{UNSPACED}]+"
)
_ROLES = ("from", "to", "by")  # Just before a figure, these are all that tell it from its neighbour.
_REACH = 90  # Characters.
_FADING = 0.8  # From one word to the next,
_ACROSS_CLAUSES = 0.6
_LEAST_COMPANY = 1.5  # One shared word is too little to be sure by.


def context_words(text: str, start: int, end: int) -> Company:
    """Each word, with whether it comes after the figure. A nearer one weighs more."""
    lower = text.lower()
    found: Company = {}
    before = list(_TOKEN.finditer(lower, max(start - _REACH, 0), start))[::-1]
    for is_after, tokens in ((False, before), (True, list(_TOKEN.finditer(lower, end, end + _REACH)))):
        weight = 1.0
        for token in tokens:
            if token["cut"]:
                weight *= _ACROSS_CLAUSES
                continue
            is_slight = token["kana"] or (token[0] in STOP_WORDS and (weight < 1 or token[0] not in _ROLES))
            worth = 0.25 if is_slight else 0.5 if token["wide"] else 1
            found.setdefault((stem(token[0]), is_after), weight * worth)
            weight *= _FADING ** max(worth, 0.5)
    return found


def context_similarity(own: Company, other: Company) -> float:
    """From 0 to 1. A word on the figure's other side counts for less."""
    shared = sum(
        max(min(weight, other.get((word, side), 0)), 0.6 * min(weight, other.get((word, not side), 0)))
        for (word, side), weight in own.items()
    )
    return shared / max(sum(own.values()), _LEAST_COMPANY)
