"""Words that exclude each other: injured is not killed, and rose is not fell."""

import re

from byline.checks.context_words import CLAUSE_BREAK
from byline.checks.thresholds import LABEL_REACH
from byline.checks.words import en, ja, script_of
from byline.text.mentions import Mention

FAMILY_OF = {sense: family for family, senses in en.SENSES.items() for sense in senses}

_ENGLISH, _JAPANESE = (
    "|".join(f"(?P<{sense}>{words})" for senses in families.values() for sense, words in senses.items())
    for families in (en.SENSES, ja.SENSES)
)
_SENSES = (re.compile(rf"\b(?:{_ENGLISH})\b"), re.compile(_JAPANESE))


def senses_in(text: str) -> list[re.Match[str]]:
    return [match for pattern in _SENSES for match in pattern.finditer(text.lower())]


def shares_a_sense(one: str, other: str) -> bool:
    return bool({word.lastgroup for word in senses_in(one)} & {word.lastgroup for word in senses_in(other)})


def labels(text: str, mention: Mention) -> dict[str, re.Match[str]]:
    """By family, the word that is nearest to a figure within its clause."""
    start = max((cut.end() for cut in CLAUSE_BREAK.finditer(text, 0, mention.start)), default=0)
    cut = CLAUSE_BREAK.search(text, mention.end)
    reach = LABEL_REACH[script_of(text)]

    def gap(word: re.Match[str]) -> int:
        return max(word.start() + start - mention.end, mention.start - start - word.end())

    found = sorted(senses_in(text[start : cut.start() if cut else None]), key=gap, reverse=True)
    return {FAMILY_OF[str(word.lastgroup)]: word for word in found if gap(word) <= reach}


def clash(own: dict[str, re.Match[str]], theirs: dict[str, re.Match[str]]) -> tuple[str, str] | None:
    pairs = ((own[family], theirs[family]) for family in own if family in theirs)
    return next(((mine[0], other[0]) for mine, other in pairs if mine.lastgroup != other.lastgroup), None)
