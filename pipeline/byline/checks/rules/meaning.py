"""A sentence has to have something in common with what it cites, and not to turn it round."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from byline.checks.context_words import context_similarity, context_words
from byline.checks.findings import Finding
from byline.checks.rules.citations import states_a_fact
from byline.checks.rules.figures import is_from_tables
from byline.checks.rules.quotations import quotations_in
from byline.checks.senses import FAMILY_OF, contrasts_in
from byline.checks.sentence import Sentence
from byline.checks.thresholds import (
    AS_ALIKE,
    FEWEST_WORDS,
    LEAST_OVERLAP,
    LONG_SOURCE,
    SAME_SPOT,
    SAME_SUBJECT,
)
from byline.checks.words import either, en, ja, script_of, stems
from byline.text.mentions import Figure, Firmness
from byline.text.scripts import KANJI, KATAKANA, count_wide
from byline.text.sentences import Span

_LINES_COMPARED = 3
_NEGATIVE = either(en.NEGATIVE, ja.NEGATIVE)
_ABSENCE = either(en.ABSENCE, ja.ABSENCE)  # What a source does not say is not in its words.
_DOUBT = re.compile(rf"\b(?:{en.DOUBT})\b|{ja.DOUBT}")  # With its case, since May is a month.
_ANY_DOUBT = either(en.ANY_DOUBT, ja.ANY_DOUBT)
_ENGLISH_WORD, _JAPANESE_WORD = re.compile("[A-Za-z]+"), re.compile(f"[{KANJI}{KATAKANA}]+")
_DENIAL = either(en.DENIAL, ja.DENIAL)


def reversed_sense(sentence: Sentence) -> Iterator[Finding]:
    """A source's sentence that has been turned round, or has lost its doubt."""
    near, text = sentence.near, sentence.folded
    if not near or text == near[0].folded:
        return
    if is_from_tables(sentence):  # Its cells say which way it moved. Prose nearby is often of another row.
        return
    likeness = sentence.likeness(near[0])
    alike = [each.folded for each in near if sentence.likeness(each) >= likeness - AS_ALIKE]
    for line in near[:_LINES_COMPARED]:
        if pair := _opposites(text, line.folded, [*alike, line.folded]):
            yield Finding(
                "opposite", {"source": line.source.number, "said": pair[0], "theirs": pair[1]}, line=line
            )
            return
    if likeness < SAME_SUBJECT or text.rstrip().endswith("?"):  # A question neither denies nor asserts.
        return
    line, is_negative = near[0], bool(_NEGATIVE.search(text))
    if all(bool(_NEGATIVE.search(each)) != is_negative for each in alike) and (
        _governing(_DENIAL, text, line.folded) or _governing(_DENIAL, line.folded, text)
    ):
        yield Finding("negation", {"source": line.source.number}, line=line)
    elif (
        not _ANY_DOUBT.search(f"{sentence.before} {text}")
        and all(map(_ANY_DOUBT.search, alike))
        and (doubt := _governing(_DOUBT, line.folded, text))
    ):
        yield Finding("certainty", {"source": line.source.number, "theirs": doubt}, line=line)


def _opposites(text: str, line: str, alike: Sequence[str]) -> tuple[str, str] | None:
    own = contrasts_in(text)
    held = {word.lastgroup for each in alike for word in contrasts_in(each)} if own else set()
    claimed = {word.lastgroup for word in own}
    for word, other in product(own, contrasts_in(line) if own else ()):
        is_opposite = FAMILY_OF[str(word.lastgroup)] == FAMILY_OF[str(other.lastgroup)]
        is_new = word.lastgroup not in held and other.lastgroup not in claimed
        if is_opposite and is_new and _is_same_spot(text, word.span(), line, other.span()):
            return word[0], other[0]
    return None


def _governing(marker: re.Pattern[str], one: str, other: str) -> str:
    """The word of `one`, such as "not" or "may", that governs what `other` says in the same words."""
    for found in marker.finditer(one):
        # What it governs follows it in English, and comes before it in Japanese.
        beside = (
            _JAPANESE_WORD.findall(one, 0, found.start())[-1:]
            or [word for word in _ENGLISH_WORD.findall(one, found.end()) if stems(word)][:1]
        )
        for word in beside:
            at = one.rfind(word, 0, found.start()) if count_wide(word) else one.find(word, found.end())
            pattern = _JAPANESE_WORD if count_wide(word) else _ENGLISH_WORD
            same = (each for each in pattern.finditer(other) if stems(each[0]) == stems(word))
            if any(_is_same_spot(other, each.span(), one, (at, at + len(word))) for each in same):
                return found[0]
    return ""


def _is_same_spot(one: str, span: Span, other: str, other_span: Span) -> bool:
    return context_similarity(context_words(one, *span), context_words(other, *other_span)) >= SAME_SPOT


def unrelated_wording(sentence: Sentence) -> Iterator[Finding]:
    if sentence.role == "heading" or sentence.foreign or not states_a_fact(sentence):
        return
    firm = (mention.readings[0] for mention in sentence.mentions if mention.firmness is Firmness.FIRM)
    if any(isinstance(reading, Figure) for reading in firm) or quotations_in(sentence):
        return  # A figure or a quotation ties it to a line of the source, and is checked there.
    script = script_of(sentence.words)
    fewest, least = FEWEST_WORDS[script], LEAST_OVERLAP[script]
    least *= min(sum(len(source.vocabulary) for source in sentence.sources) / LONG_SOURCE, 1)
    count = len(sentence.content_words)
    # One word more or less is chance, and in a short sentence it would decide.
    is_far = count and (not sentence.word_overlap or sentence.word_overlap + 1 / count < least)
    if count >= fewest and is_far and not _ABSENCE.search(sentence.folded):
        yield Finding("unrelated", {"marks": sentence.marks})
