"""A sentence has to have something in common with what it cites, and not to turn it round."""

from collections.abc import Iterator
from itertools import product

from byline.checks.context_words import context_similarity, context_words
from byline.checks.findings import Finding
from byline.checks.rules.citations import states_a_fact
from byline.checks.rules.quotations import quotations_in
from byline.checks.senses import FAMILY_OF, senses_in
from byline.checks.sentence import Sentence
from byline.checks.thresholds import (
    AS_ALIKE,
    FEWEST_WORDS,
    LEAST_OVERLAP,
    LONG_SOURCE,
    SAME_SENTENCE,
    SAME_SUBJECT,
)
from byline.checks.words import either, en, ja, script_of, stems
from byline.text.mentions import Figure, Firmness

_NEGATIVE = either(en.NEGATIVE, ja.NEGATIVE)
_DENIAL = either(en.DENIAL, ja.DENIAL)


def reversed_sense(sentence: Sentence) -> Iterator[Finding]:
    """A source's sentence that has been turned round, by an opposite or by a negation."""
    if not sentence.near or (likeness := sentence.likeness(sentence.near[0])) < SAME_SUBJECT:
        return
    line, text = sentence.near[0], sentence.folded
    alike = [each.folded for each in sentence.near if sentence.likeness(each) >= likeness - AS_ALIKE]
    held = {word.lastgroup for each in alike for word in senses_in(each)}
    claimed = {word.lastgroup for word in senses_in(text)}
    for word, other in product(senses_in(text), senses_in(line.folded)):
        is_opposite = FAMILY_OF[str(word.lastgroup)] == FAMILY_OF[str(other.lastgroup)]
        if is_opposite and word.lastgroup not in held and other.lastgroup not in claimed:
            beside = context_similarity(
                context_words(text, *word.span()), context_words(line.folded, *other.span())
            )
            if beside >= SAME_SUBJECT:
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
        2, SAME_SENTENCE * len(own | theirs)
    )


def unrelated_wording(sentence: Sentence) -> Iterator[Finding]:
    if sentence.role == "heading" or sentence.foreign or not states_a_fact(sentence):
        return
    firm = (mention.readings[0] for mention in sentence.mentions if mention.firmness is Firmness.FIRM)
    if any(isinstance(reading, Figure) for reading in firm) or quotations_in(sentence):
        return  # A figure or a quotation ties it to a line of the source, and is checked there.
    script = script_of(sentence.words)
    fewest, least = FEWEST_WORDS[script], LEAST_OVERLAP[script]
    least *= min(sum(len(source.vocabulary) for source in sentence.sources) / LONG_SOURCE, 1)
    if sum(not word[0].isdigit() for word in sentence.stems) >= fewest and sentence.word_overlap < least:
        yield Finding("unrelated", {"marks": sentence.marks})
