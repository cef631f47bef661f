"""Finds a judge's or a writer's quote in the sources. One that is not there counts for nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from byline.article import Evidence
from byline.checks.operands import Quote
from byline.checks.source_index import IndexedSource, SourceSentence
from byline.text.folding import squeeze
from byline.text.scripts import count_tokens
from byline.text.tables import Cell

_GAP = re.compile(r"\.\.\.|…+|\n")
_SHORTEST_QUOTE = 3  # Tokens. "the" is in every source.


@dataclass(frozen=True)
class FoundQuote:
    """`evidence` has the source's own spelling of it."""

    lines: tuple[SourceSentence, ...]
    evidence: Evidence

    def by_line(self) -> Iterator[Quote]:
        source = self.lines[0].source
        whole = source.evidence(self.lines[0], self.lines[-1]).quote
        start, at = whole.find(self.evidence.quote), 0
        for line in self.lines:
            at = whole.find(line.text, at)
            yield Quote(
                line.text,
                max(start - at, 0),
                start + len(self.evidence.quote) - at,
                (source.number, line.at),
                _cells_of(line),
                self.evidence.passage,
                has_decimal_comma=source.language not in ("en", "ja"),
            )
            at += len(line.text)


def find_quote(
    quote: str, sources: Sequence[IndexedSource], likely: Sequence[SourceSentence]
) -> list[FoundQuote]:
    """One with gaps, such as a table's headings and one of its rows, needs all of its parts.

    Where the words stand more than once, one of the `likely` lines is meant.
    """
    for parts in ([quote], _GAP.split(quote)):
        wanted = {part.strip(): squeeze(part) for part in parts if squeeze(part)}
        found = [each for part in wanted if (each := _find(part, sources, likely))]
        if len(found) == len(wanted):
            telling = [
                each
                for each, words in zip(found, wanted.values(), strict=True)
                if count_tokens(words) >= _SHORTEST_QUOTE or words == squeeze(each.lines[0].text)
            ]
            if telling:
                return telling
    return []


def _find(
    quote: str, sources: Sequence[IndexedSource], likely: Sequence[SourceSentence]
) -> FoundQuote | None:
    wanted = squeeze(quote)
    for source in dict.fromkeys([*(line.source for line in likely), *sources]):
        own = [line for line in (*likely, source.title) if line.source is source]
        near = [line for line in own if wanted in squeeze(line.text)]
        if lines := near[:1] or source.find(quote) or _row_with(quote, source, own):
            evidence = source.evidence(lines[0], lines[-1])
            return FoundQuote(
                tuple(lines), replace(evidence, quote=quote) if quote in evidence.quote else evidence
            )
    return None


def _row_with(quote: str, source: IndexedSource, likely: Sequence[SourceSentence]) -> list[SourceSentence]:
    """A quote from a row may leave cells out."""
    cells = set(map(squeeze, quote.split("|"))) - {""}
    if len(cells) < 2:
        return []
    rows = (*likely, *(line for cell in sorted(cells) for line in source.find(cell)))
    return [row for row in rows if cells <= set(map(squeeze, row.text.split("|")))][:1]


def _cells_of(line: SourceSentence) -> list[Cell]:
    """There are none, unless it is a row of a table."""
    row = line.source.cells.rows.get(line.source.line_number(line), ()) if line.at >= 0 else ()
    return [entry.cell for entry in row]
