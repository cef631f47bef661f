"""A source under its number, read for checking: its sentences, and the search for them."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from heapq import nlargest
from itertools import pairwise

from byline.article import Evidence
from byline.checks.amounts import Amount, amounts_in
from byline.checks.cell_index import CellIndex, Entry
from byline.checks.figure_index import FigureIndex
from byline.checks.text_index import index_of
from byline.checks.words import stems
from byline.source import Source
from byline.text.figures import mentions_in
from byline.text.folding import fold, squeeze
from byline.text.mentions import Figure, Mention
from byline.text.passages import is_sentence


@dataclass(eq=False)
class SourceSentence:
    """A sentence of a source, or a heading, or a row of a table."""

    source: "IndexedSource" = field(repr=False)
    at: int
    text: str
    column: int | None = None  # Of the one cell that is meant.

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def stems(self) -> set[str]:
        return stems(self.text)

    @cached_property
    def mentions(self) -> list[Mention]:
        return mentions_in(self.text)

    @cached_property
    def amounts(self) -> list[Amount]:
        return amounts_in(self.folded, self.mentions)

    @cached_property
    def is_row(self) -> bool:
        return not is_sentence(self.text)


class IndexedSource:
    def __init__(self, number: int, source: Source) -> None:
        self.number, self.original = number, source
        self.published = source.published
        self.title = SourceSentence(self, -1, source.title)
        self._lines: dict[int, SourceSentence] = {}
        self._index = index_of(source)

    def texts(self) -> Iterator[str]:
        return self._index.texts()

    @property
    def language(self) -> str:
        return self._index.language

    @property
    def vocabulary(self) -> Mapping[str, tuple[int, ...]]:
        return self._index.vocabulary

    @property
    def written(self) -> list[date]:
        return self._index.written

    @property
    def figures(self) -> FigureIndex:
        return self._index.figures

    @property
    def cells(self) -> CellIndex:
        return self._index.cells

    @property
    def squeezed(self) -> str:
        return self._index.squeezed

    def line(self, at: int) -> SourceSentence:
        """The title comes after the last line."""
        if at == len(self._index.spans):
            return self.title
        if at not in self._lines:
            self._lines[at] = SourceSentence(self, at, self._text(at, at))
        return self._lines[at]

    def around(self, line: SourceSentence, reach: int = 1) -> list[SourceSentence]:
        others = range(max(line.at - reach, 0), min(line.at + reach + 1, len(self._index.spans)))
        return [line, *(self.line(at) for at in others if at != line.at)]

    def heading_over(self, line: SourceSentence) -> SourceSentence | None:
        """The line just above, if that is no sentence and this is one."""
        above = self.line(line.at - 1) if line.at > 0 and not line.is_row else None
        return above if above and above.is_row else None

    def search(self, wanted: Set[str], limit: int) -> list[tuple[float, SourceSentence]]:
        """The lines that share most with `wanted`, where a rare word counts for more."""
        holders = {stem: held for stem in sorted(wanted) if (held := self.vocabulary.get(stem))}
        weights = {stem: 1 + 2 / math.sqrt(len(held)) for stem, held in holders.items()}
        rough: dict[int, float] = defaultdict(float)
        for stem, held in holders.items():
            for at in held:
                rough[at] += weights[stem]
        lines = [self.line(at) for at in nlargest(2 * limit, rough, key=rough.__getitem__)]
        scored = [(math.fsum(weights[stem] for stem in line.stems & weights.keys()), line) for line in lines]
        return sorted(scored, key=lambda each: (-each[0], len(each[1].text), each[1].at))[:limit]

    def row_of(self, entry: Entry) -> SourceSentence:
        """The row that holds a cell. It knows the column too, where the source can name a single cell."""
        cell = entry.cell
        at = min(
            bisect_left(self._index.spans, (self._index.line_starts[cell.line], 0)),
            len(self._index.spans) - 1,
        )
        if self.original.locations and self.original.location_at(cell.line).columns:
            return SourceSentence(self, at, self.line(at).text, cell.column)
        return self.line(at)

    def is_in_table(self, line: SourceSentence) -> bool:
        return bool(self.cells.rows) and line.at >= 0 and self.line_number(line) in self.cells.rows

    def is_cell(self, line: SourceSentence, mention: Mention) -> bool:
        """Whether a figure of a line is one of `cells`, and not a part of a label or of some prose."""
        if not self.is_in_table(line) or not isinstance(mention.readings[0], Figure):
            return False
        row = self.cells.rows[self.line_number(line)]
        label = row[0].cell.label
        digits = line.text[mention.start : mention.end].split()[0]
        is_in_label = mention.start < line.text.find(label) + len(label)
        return not is_in_label and any(digits in entry.cell.text for entry in row)

    def find(self, words: str) -> list[SourceSentence]:
        """The lines in which `words` stand, whatever their width, case and punctuation."""
        wanted = squeeze(words)
        if not wanted or wanted not in self.squeezed:
            return []
        text, ends = self._index.squeezed_lines
        start = text.find(wanted)
        first, last = bisect_right(ends, start), bisect_right(ends, start + len(wanted) - 1)
        return [self.line(at) for at in range(first, last + 1) if start >= 0]

    @cached_property
    def passages(self) -> list[str]:
        """A few sentences each, which together are the whole text."""
        return [self._text(start, end - 1) for start, end in pairwise(self._index.passage_starts)]

    def passage_of(self, line: SourceSentence) -> int:
        return bisect_right(self._index.passage_starts, line.at) - 1

    def evidence(self, first: SourceSentence, last: SourceSentence) -> Evidence:
        if first is self.title:
            return Evidence(self.number, first.text, first.text)
        starts = self._index.passage_starts
        passage = self._text(starts[self.passage_of(first)], starts[self.passage_of(last) + 1] - 1)
        return Evidence(self.number, self._text(first.at, last.at), passage, self.location_of(first))

    def line_number(self, line: SourceSentence) -> int:
        """Which line of the source's text holds it, from 0."""
        return bisect_right(self._index.line_starts, self._index.spans[line.at][0]) - 1

    def location_of(self, line: SourceSentence) -> str:
        return (
            self.original.location_of(self.line_number(line), line.column) if self.original.locations else ""
        )

    def _text(self, first: int, last: int) -> str:
        return self.original.text[self._index.spans[first][0] : self._index.spans[last][1]]
