"""A sentence has to have something in common with what it cites."""

from collections.abc import Iterator

from byline.checks.citations import states_a_fact
from byline.checks.statement import Finding, Statement
from byline.text.scripts import count_wide

# The fewest words from which to tell, and the least share of them that a faithful paraphrase keeps.
_ENGLISH, _JAPANESE = (4, 0.45), (6, 0.08)


def unrelated_wording(statement: Statement) -> Iterator[Finding]:
    if statement.role == "heading" or not states_a_fact(statement):
        return
    if statement.foreign:
        if not statement.has_figures and statement.coverage < _ENGLISH[1]:
            yield Finding(
                f"[{statement.foreign[0].number}] is in another language, which rules cannot compare."
            )
        return
    fewest, least = _JAPANESE if count_wide(statement.words) else _ENGLISH
    # A long source has many of the words by chance.
    if sum(len(page.vocabulary) for page in statement.pages) < 100:
        least /= 2
    if sum(not word[0].isdigit() for word in statement.stems) >= fewest and statement.coverage < least:
        yield Finding(f"Little of its wording is in {statement.marks}.")
