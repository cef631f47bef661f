"""A sentence has to have something in common with what it cites."""

from collections.abc import Iterator

from byline.checks.statement import Finding, Statement
from byline.text.scripts import count_wide

# The fewest words from which to tell, and the least share of them that a faithful paraphrase keeps.
_ENGLISH, _JAPANESE = (4, 0.4), (8, 0.15)


def unrelated_wording(statement: Statement) -> Iterator[Finding]:
    if statement.role == "heading":
        return
    if statement.foreign:
        if not statement.has_figures and not (statement.near and statement.likeness(statement.near[0]) > 0.5):
            yield Finding(
                f"[{statement.foreign[0].number}] is in another language, which rules cannot compare."
            )
        return
    fewest, least = _JAPANESE if count_wide(statement.words) else _ENGLISH
    words = statement.stems
    held = sum(any(word in page.vocabulary for page in statement.pages) for word in words)
    if len(words) >= fewest and held < least * len(words):
        yield Finding(f"Little of its wording is in {statement.marks}.")
