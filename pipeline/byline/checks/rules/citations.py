"""A citation has to name a source, and a fact needs a citation."""

import re
from collections.abc import Iterator

from byline.checks.findings import Finding
from byline.checks.rules.names import names_in
from byline.checks.rules.quotations import quotations_in
from byline.checks.sentence import Sentence
from byline.text.scripts import count_wide

_SIGNPOST = re.compile(
    r"(?i)[?:]\W*$|\b(?:here(?: is|'s| are)|this (?:article|report|piece|guide)|below|as follows|let's|let us"
    r"|remains? to be seen|time will tell|in (?:short|summary|conclusion)|overall|whether|we|you)\b"
    r"|以下|次の|本記事|本稿|この記事|ここでは|まとめると|このように|注目(?:され|が集|した)|期待され|だろう|でしょう"
    r"|そうだ|ましょう|のか。|ください|ことが(?:重要|大切)"
)
_FEWEST_WORDS = 4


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
    # Japanese has more pairs of characters than words.
    size = len(sentence.stems) / (1.5 if count_wide(sentence.words) else 1)
    return size >= _FEWEST_WORDS or any(names_in(sentence))


def no_citation(sentence: Sentence) -> Iterator[Finding]:
    if not sentence.sources and not sentence.cites and states_a_fact(sentence):
        yield Finding("no_citation", appeal="none" if has_particulars(sentence) else "quote")
