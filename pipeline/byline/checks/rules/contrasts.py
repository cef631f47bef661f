"""Words that exclude each other: injured is not killed, and rose is not fell."""

import re
from collections.abc import Iterator
from itertools import product

from byline.checks.context_words import CLAUSE_BREAK, context_similarity, context_words
from byline.checks.findings import Finding
from byline.checks.sentence import Sentence
from byline.checks.words import stems
from byline.text.mentions import Mention
from byline.text.scripts import count_wide

# Each sense has its English words and its Japanese ones, so a claim can be held to a source in either.
_FAMILIES = {
    "toll": {
        "killed": (r"kill\w*|dead|deaths?|died|fatalit\w+|perished", "死亡|死者|亡くな|犠牲|死去"),
        "injured": (r"injur\w+|wounded|hurt", "負傷|けが|ケガ|怪我|[重軽]傷"),
        "missing": ("missing|unaccounted", "行方不明|安否不明"),
        "arrested": (r"arrest\w*|detained", "逮捕|拘束"),
        "evacuated": (r"evacu\w+|displaced", "避難"),
        "rescued": ("rescued", "救助|救出"),
    },
    "account": {
        "sales": ("revenues?|sales|turnover", "売上|売り上げ"),
        "profit": ("profits?|net income|earnings", "利益|黒字"),
        "loss": ("loss|losses|deficit", "損失|赤字"),
    },
    "trade": {"exports": (r"export\w*", "輸出"), "imports": ("imports?|imported", "輸入")},
    "direction": {
        "up": (
            r"rose|ris(?:e[ns]?|ing)|increas\w+|gr[eo]w(?:n|s|th|ing)?|gain(?:s|ed)?|climb\w*|jump(?:s|ed)?"
            r"|surg(?:e[ds]?|ing)|soar\w*|higher|raised|up(?= by| from| ?\W?[0-9])",
            "増|上昇|上が|上げ(?<!売り上げ)|上回|伸び|拡大|値上|高騰|プラス",
        ),
        "down": (
            r"fell|fall(?:s|en|ing)?|decreas\w+|declin\w+(?! to [a-z])|drop(?:s|ped|ping)?|shr[aiu]nk\w*"
            r"|slid|slump\w*|plung\w+|lower(?:ed)?|reduc\w+|down(?= by| from| ?\W?[0-9])",
            "減|下落|低下|下が|下げ|下回|縮小|値下|落ち込|マイナス|▲",
        ),
    },
}
_FAMILY_OF = {sense: family for family, senses in _FAMILIES.items() for sense in senses}
_ENGLISH, _JAPANESE = (
    "|".join(
        f"(?P<{sense}>{words[side]})" for senses in _FAMILIES.values() for sense, words in senses.items()
    )
    for side in (0, 1)
)
_SENSES = (re.compile(rf"\b(?:{_ENGLISH})\b"), re.compile(_JAPANESE))
_NEGATIVE = re.compile(r"\b(?:not|never|no(?!\.)|cannot|without)\b|n't|な[いかくけし]|ません|ず|[無不未非]")
_DENIAL = re.compile(
    r"\b(?:not|never|cannot)\b(?! only| just)|n't|(?<![少危])(?:ない|なかった|ません|ませんでした)。?$"
)
_SAME_SUBJECT, _SAME_SENTENCE = 0.5, 0.85


def _senses(text: str) -> list[re.Match[str]]:
    return [match for pattern in _SENSES for match in pattern.finditer(text.lower())]


def shares_a_sense(one: str, other: str) -> bool:
    return bool({word.lastgroup for word in _senses(one)} & {word.lastgroup for word in _senses(other)})


def labels(text: str, mention: Mention) -> dict[str, re.Match[str]]:
    """By family, the word that is nearest to a figure within its clause."""
    start = max((cut.end() for cut in CLAUSE_BREAK.finditer(text, 0, mention.start)), default=0)
    cut = CLAUSE_BREAK.search(text, mention.end)
    reach = 12 if count_wide(text) else 30

    def gap(word: re.Match[str]) -> int:
        return max(word.start() + start - mention.end, mention.start - start - word.end())

    found = sorted(_senses(text[start : cut.start() if cut else None]), key=gap, reverse=True)
    return {_FAMILY_OF[str(word.lastgroup)]: word for word in found if gap(word) <= reach}


def clash(own: dict[str, re.Match[str]], theirs: dict[str, re.Match[str]]) -> tuple[str, str] | None:
    pairs = ((own[family], theirs[family]) for family in own if family in theirs)
    return next(((mine[0], other[0]) for mine, other in pairs if mine.lastgroup != other.lastgroup), None)


def reversed_sense(sentence: Sentence) -> Iterator[Finding]:
    """A source's sentence that has been turned round, by an opposite or by a negation."""
    if not sentence.near or (likeness := sentence.likeness(sentence.near[0])) < _SAME_SUBJECT:
        return
    line, text = sentence.near[0], sentence.folded
    alike = [each.folded for each in sentence.near if sentence.likeness(each) >= likeness - 0.2]
    held = {word.lastgroup for each in alike for word in _senses(each)}
    claimed = {word.lastgroup for word in _senses(text)}
    for word, other in product(_senses(text), _senses(line.folded)):
        is_opposite = _FAMILY_OF[str(word.lastgroup)] == _FAMILY_OF[str(other.lastgroup)]
        if is_opposite and word.lastgroup not in held and other.lastgroup not in claimed:
            beside = context_similarity(
                context_words(text, *word.span()), context_words(line.folded, *other.span())
            )
            if beside >= _SAME_SUBJECT:
                yield Finding(
                    "opposite", {"said": word[0], "source": line.source.number, "theirs": other[0]}, line=line
                )
                return
    if (_denies(text, line.folded) or _denies(line.folded, text)) and not any(
        bool(_NEGATIVE.search(text.lower())) == bool(_NEGATIVE.search(each.lower())) for each in alike
    ):
        yield Finding("negation", {"source": line.source.number}, line=line)


def _denies(one: str, other: str) -> bool:
    """Whether `one` is `other` in the negative."""
    own, theirs = stems(_DENIAL.sub(" ", one.lower())), stems(other)
    return bool(_DENIAL.search(one.lower())) and len(own & theirs) >= max(
        2, _SAME_SENTENCE * len(own | theirs)
    )
