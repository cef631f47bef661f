"""Words that exclude each other: injured is not killed, and rose is not fell."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from byline.checks.context_words import CLAUSE_BREAK
from byline.checks.thresholds import LABEL_REACH
from byline.checks.words import either, en, ja, script_of
from byline.text.mentions import Mention

Families = Mapping[str, Mapping[str, str]]
Labels = dict[str, re.Match[str]]

_ENGLISH_PAIRS, _JAPANESE_PAIRS = (
    {family: {f"{family}{side}": words for side, words in enumerate(pair)} for family, pair in pairs.items()}
    for pairs in (en.OPPOSITES, ja.OPPOSITES)
)
FAMILY_OF = {
    sense: family
    for family, senses in (en.SENSES | en.QUALIFIERS | _ENGLISH_PAIRS).items()
    for sense in senses
}


def _patterns(english: Families, japanese: Families) -> tuple[re.Pattern[str], ...]:
    named = [
        "|".join(f"(?P<{sense}>{words})" for senses in families.values() for sense, words in senses.items())
        for families in (english, japanese)
    ]
    return re.compile(rf"\b(?:{named[0]})\b"), re.compile(named[1])


_SENSES, _QUALIFIERS = _patterns(en.SENSES, ja.SENSES), _patterns(en.QUALIFIERS, ja.QUALIFIERS)
_OPPOSITES = _patterns(_ENGLISH_PAIRS, _JAPANESE_PAIRS)
_GAIN, _OUTGOING = either(en.GAIN, ja.GAIN), either(f"{en.OUTGOING}|{en.DOWN}", f"{ja.OUTGOING}|{ja.DOWN}")
_COST = either(en.OUTGOING, ja.OUTGOING)
_LOSS = either(en.SENSES["account"]["loss"], ja.SENSES["account"]["loss"])
_FORECAST, _RESULT = either(en.FORECAST, ja.FORECAST), either(en.RESULT, ja.RESULT)
_UNCERTAIN = either(en.UNCERTAIN, ja.UNCERTAIN)
_COMPARED = re.compile(rf"\)?(?:{ja.BASELINE})")
_BRACKETS = re.compile(r"\([^()0-9]*\)")


def senses_in(text: str) -> list[re.Match[str]]:
    return [match for pattern in _SENSES for match in pattern.finditer(text.lower())]


def contrasts_in(text: str) -> list[re.Match[str]]:
    """The senses, and the other words that have an opposite."""
    return [*senses_in(text), *(match for pattern in _OPPOSITES for match in pattern.finditer(text.lower()))]


def qualifiers_in(text: str) -> list[re.Match[str]]:
    return [match for pattern in _QUALIFIERS for match in pattern.finditer(text.lower())]


def shares_a_sense(one: str, other: str) -> bool:
    return bool({word.lastgroup for word in senses_in(one)} & {word.lastgroup for word in senses_in(other)})


def labels(text: str, mention: Mention) -> Labels:
    """By family, the word that is nearest to a figure within its clause."""
    start = max((cut.end() for cut in CLAUSE_BREAK.finditer(text, 0, mention.start)), default=0)
    cut = CLAUSE_BREAK.search(text, mention.end)
    reach = LABEL_REACH[script_of(text)]

    def gap(word: re.Match[str]) -> int:
        return max(word.start() + start - mention.end, mention.start - start - word.end())

    found = sorted(senses_in(text[start : cut.start() if cut else None]), key=gap, reverse=True)
    if _COMPARED.match(text, mention.end):  # Which of two is larger says nothing of how either moved.
        found = [word for word in found if FAMILY_OF[str(word.lastgroup)] != "direction"]
    # A qualifier mostly comes before its figure, so the last of those before it wins.
    after, before = text[mention.end : cut.start() if cut else None], text[start : mention.start]
    words = [*qualifiers_in(after)[::-1], *qualifiers_in(before), *(w for w in found if gap(w) <= reach)]
    return {FAMILY_OF[str(word.lastgroup)]: word for word in words}


def clash(own: Labels, theirs: Labels) -> tuple[str, str] | None:
    pairs = ((own[family], theirs[family]) for family in own if family in theirs)
    return next(((mine[0], other[0]) for mine, other in pairs if mine.lastgroup != other.lastgroup), None)


class SignWords(NamedTuple):
    """Which kinds of word a text has. A loss is one kind of cost, and `outgoing` is a cost or a fall."""

    gain: bool
    loss: bool
    outgoing: bool
    cost: bool


def sign_words(text: str) -> SignWords:
    """The "(loss)" of "Net income (loss)" does not say that there was one."""
    text = _BRACKETS.sub(" ", text)
    return SignWords(*(bool(pattern.search(text)) for pattern in (_GAIN, _LOSS, _OUTGOING, _COST)))


def says_forecast(text: str) -> bool:
    return bool(_FORECAST.search(text))


def says_result(text: str) -> bool:
    return bool(_RESULT.search(text))


def is_told_as_result(text: str) -> bool:
    return says_result(text) and not (says_forecast(text) or _UNCERTAIN.search(text))
