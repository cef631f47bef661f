"""A citation has to name a source, and a fact needs a citation."""

from collections.abc import Iterator

from byline.checks.findings import Finding
from byline.checks.rules.names import names_in
from byline.checks.rules.quotations import quotations_in
from byline.checks.sentence import Sentence
from byline.checks.thresholds import FEWEST_WORDS
from byline.checks.words import either, en, ja, script_of

_ADDRESS = either(en.ADDRESS, ja.ADDRESS)
_SIGNPOST = either(en.SIGNPOST, rf"{ja.SIGNPOST}|[?:]\W*$")


def unknown_sources(sentence: Sentence) -> Iterator[Finding]:
    known = {source.number for source in sentence.sources}
    for number in sentence.cites:
        if number not in known:
            yield Finding("unknown_source", {"source": number}, "none")


def has_particulars(sentence: Sentence) -> bool:
    return sentence.has_figures or any(quotations_in(sentence))


def states_a_fact(sentence: Sentence) -> bool:
    """A guess from its form. A judge, where there is one, has the last word."""
    if sentence.role == "reference" or has_particulars(sentence):
        return sentence.role != "reference"
    if sentence.role == "heading" or _SIGNPOST.search(sentence.folded):
        return False
    is_long = len(sentence.stems) >= FEWEST_WORDS[script_of(sentence.words)]
    return (is_long and not _ADDRESS.search(sentence.folded)) or any(names_in(sentence))


def no_citation(sentence: Sentence) -> Iterator[Finding]:
    if not sentence.sources and not sentence.cites and states_a_fact(sentence):
        yield Finding("no_citation", appeal="none" if has_particulars(sentence) else "quote")
