"""A citation has to name a source, and a fact needs a citation."""

import re
from collections.abc import Iterator

from byline.checks.names import names_in
from byline.checks.quotations import quotations_in
from byline.checks.statement import Finding, Statement
from byline.text.scripts import count_wide

_SIGNPOST = re.compile(
    r"(?i)[?:]\W*$|\b(?:here(?: is|'s| are)|this (?:article|report|piece|guide)|below|as follows|let's|let us"
    r"|remains? to be seen|time will tell|in (?:short|summary|conclusion)|overall|whether|we|you)\b"
    r"|以下|次の|本記事|本稿|この記事|ここでは|まとめると|このように|注目(?:され|が集|した)|期待され|だろう|でしょう"
    r"|そうだ|ましょう|のか。|ください|ことが(?:重要|大切)"
)
_FEWEST_WORDS = 4


def unknown_sources(statement: Statement) -> Iterator[Finding]:
    known = {page.number for page in statement.pages}
    for number in statement.cites:
        if number not in known:
            yield Finding(f"There is no source [{number}].", is_hard=True)


def has_particulars(statement: Statement) -> bool:
    return statement.has_figures or any(quotations_in(statement))


def states_a_fact(statement: Statement) -> bool:
    """A guess from its form. A judge, where there is one, has the last word."""
    if statement.role == "reference" or has_particulars(statement):
        return statement.role != "reference"
    if statement.role == "heading" or _SIGNPOST.search(statement.folded):
        return False
    # Japanese has more pairs of characters than words.
    size = len(statement.stems) / (1.5 if count_wide(statement.words) else 1)
    return size >= _FEWEST_WORDS or any(names_in(statement))


def no_citation(statement: Statement) -> Iterator[Finding]:
    if not statement.pages and not statement.cites and states_a_fact(statement):
        yield Finding("It states a fact, and its paragraph cites no source.", has_particulars(statement))
