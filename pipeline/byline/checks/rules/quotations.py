"""A quotation has to be in a cited source word for word."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from byline.checks.findings import Finding
from byline.checks.sentence import Sentence
from byline.checks.source_index import SourceSentence
from byline.checks.substitution import find_substitution
from byline.checks.thresholds import (
    LONGER_THAN_A_TERM,
    SAME_TERM,
    SHORTEST_CLAUSE,
    SHORTEST_SPEECH,
    SHORTEST_TERM,
)
from byline.checks.words import en, ja, stems
from byline.text.folding import squeeze
from byline.text.scripts import count_wide
from byline.text.terms import STOP_WORDS

QUOTED = re.compile(
    r"「((?:[^「」]|「[^「」]{0,200}」){1,1000})」|“([^“”]{1,1000})”"
    r"""|(?<![0-9A-Za-z])"([^"]{1,1000})"|‘(\S[^‘]{0,600}?)['’](?!\w)|(?<![^\s(])'(\w[^"]{0,600}?)'(?!\w)"""
)
_OMISSION = re.compile(r"\.\.\.|\. \. \.|…+|‥|\[[^\[\]]{0,60}\]|\((?:中?略|[^()]{1,10}[はがをにのも])\)")
_SAYING = re.compile(rf"(?i)\b(?:{en.SAYING})\b")
_SAID_AFTER = re.compile(rf"(?:など)?と(?:[、も]|の)?[^「。、]{{0,14}}?(?:{ja.SAYING})")
_NAMING_AFTER, _EXAMPLE_AFTER, _PREDICATE = map(re.compile, (ja.NAMING, ja.EXAMPLE, ja.PREDICATE))


class Quoted(NamedTuple):
    start: int
    end: int
    is_speech: bool


def _quoted(sentence: Sentence) -> Iterator[Quoted]:
    text = sentence.folded
    matches = list(QUOTED.finditer(text))
    for match in matches:
        group = match.lastindex or 0
        yield Quoted(*match.span(group), _is_speech(match[group], text, match.end()))
    if sentence.role == "quotation" and not matches and not text.startswith(("—", "-", "―")):
        yield Quoted(0, len(text), is_speech=True)


def _is_speech(inside: str, text: str, end: int) -> bool:
    """As opposed to a term or a title."""
    if count_wide(inside):
        is_clause = len(inside) >= SHORTEST_CLAUSE and bool(_PREDICATE.search(inside))
        if _EXAMPLE_AFTER.match(text, end) or text.startswith(("例", "たとえば")):
            return False
        if is_clause and len(inside) >= LONGER_THAN_A_TERM:
            return True
        if _NAMING_AFTER.match(text, end):
            return False
        is_last = not text[end:].strip("。 ")
        return bool(_SAID_AFTER.match(text, end)) or (is_clause and (is_last or text.startswith("と", end)))
    words = inside.split()
    initials = [word[0] for word in words if word not in STOP_WORDS and word[0].isalpha()]
    is_title = 3 * sum(map(str.islower, initials)) < len(initials) and not inside[0].islower()
    return not is_title and len(words) >= (2 if _SAYING.search(text) else SHORTEST_SPEECH)


def quotations_in(sentence: Sentence) -> list[str]:
    return [sentence.words[each.start : each.end] for each in _quoted(sentence) if each.is_speech]


def quotation_lines(sentence: Sentence) -> list[SourceSentence]:
    return [
        line
        for words in quotations_in(sentence)
        for source in sentence.sources
        for line in source.find(words)
    ]


def altered_quotations(sentence: Sentence) -> Iterator[Finding]:
    for start, end, is_speech in _quoted(sentence):
        inside, words = sentence.folded[start:end], sentence.words[start:end]
        if _is_held(inside, sentence):
            if not is_speech and (finding := find_substitution(sentence, start, end)):
                yield finding
            continue
        shown = words if len(words) <= 80 else f"{words[:79]}…"
        if is_speech:
            if not sentence.foreign:  # Otherwise it may be a translation.
                yield Finding(
                    "quotation_altered",
                    {"said": shown, "marks": sentence.marks},
                    "none",
                    line=_likeliest(inside, sentence),
                )
        elif finding := find_substitution(sentence, start, end):
            yield finding
        elif not sentence.foreign and sentence.role != "heading" and _is_wrong_term(inside, sentence):
            yield Finding("term_not_found", {"said": shown, "marks": sentence.marks})


def _likeliest(quotation: str, sentence: Sentence) -> SourceSentence | None:
    own = stems(quotation)
    best = max(sentence.near, key=lambda line: len(own & line.stems), default=None)
    return best if best and own & best.stems else None


def _is_wrong_term(inside: str, sentence: Sentence) -> bool:
    """A Japanese phrase that a source quotes a little differently."""
    own = stems(inside) if count_wide(inside) else set()
    theirs = (stems(match[0]) for line in sentence.near[:2] for match in QUOTED.finditer(line.folded))
    return len(own) >= SHORTEST_TERM and any(
        own - each and len(own & each) >= SAME_TERM * len(own | each) for each in theirs
    )


def _is_held(inside: str, sentence: Sentence) -> bool:
    """Whole, or in order around what an ellipsis left out and what brackets put in."""
    whole, near = squeeze(inside), (*sentence.near[:1], *(source.title for source in sentence.sources))
    if any(whole in squeeze(line.text) for line in near):
        return True
    for source in sentence.sources:
        if whole in source.squeezed:
            return True
        at = 0
        for piece in map(squeeze, _OMISSION.split(inside)):
            if (at := source.squeezed.find(piece, at)) < 0:
                break
            at += len(piece)
        else:
            return True
    return False
