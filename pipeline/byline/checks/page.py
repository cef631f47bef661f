"""A source, read for checking. Nothing is worked out before a rule asks for it."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from functools import cached_property
from heapq import nlargest
from itertools import accumulate

from byline.article import Evidence
from byline.checks.figure_index import FigureIndex
from byline.checks.words import stems, tongue
from byline.source import Source
from byline.text.figures import mentions_in
from byline.text.folding import fold, squeeze
from byline.text.mentions import Mention
from byline.text.numerals import read_number
from byline.text.scripts import count_tokens
from byline.text.sentences import Span, sentence_spans

_CHUNK = re.compile(r"\S(?:.{0,900}$|.{400,900}(?<=\S)(?=\s)|.{0,900})")
_TABLE_SCALE = re.compile(
    r"(?:[(（:：]|[Ii]n )[$€£¥ ]?(thousand|million|billion|千|百万|万|億)(?=s\b|[円人台ド]|\))"
)
_PASSAGE_TOKENS = 90
_HEADING_TOKENS = 20
_MOST_VISITS = 400  # Of lines, in one search. It keeps checking linear, and the rarest words go first.


@dataclass(eq=False)
class Line:
    """A sentence of a source, or a heading, or a row of a table."""

    page: "Page" = field(repr=False)
    at: int
    text: str

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def stems(self) -> set[str]:
        return stems(self.folded)

    @cached_property
    def mentions(self) -> list[Mention]:
        return mentions_in(self.folded)

    @property
    def around(self) -> list["Line"]:
        return self.page.lines[max(self.at - 1, 0) : self.at + 2]


class Page:
    def __init__(self, number: int, source: Source) -> None:
        self.number, self.source = number, source
        self.title = Line(self, -1, source.title)

    @cached_property
    def _spans(self) -> list[Span]:
        text = self.source.text
        return [
            span
            for start, end in sentence_spans(text)
            for span in ([(start, end)] if end - start < 900 else _chunks(text, start, end))
        ]

    @cached_property
    def lines(self) -> list[Line]:
        return [Line(self, at, self.source.text[start:end]) for at, (start, end) in enumerate(self._spans)]

    @cached_property
    def language(self) -> str:
        text = self.source.text
        return tongue(text[:600] + text[len(text) // 2 :][:1200])

    @cached_property
    def _postings(self) -> dict[str, list[int]]:
        postings = defaultdict(list)
        for line in self.lines:
            for stem in line.stems:
                postings[stem].append(line.at)
        return dict(postings)

    @cached_property
    def vocabulary(self) -> Set[str]:
        source = self.source
        return self._postings.keys() | stems(fold(f"{source.title} {source.publisher} {source.url}"))

    def lines_with(self, stem: str) -> list[Line]:
        return [self.lines[at] for at in self._postings.get(stem, ())[:_MOST_VISITS]]

    def search(self, wanted: Set[str], limit: int) -> list[tuple[float, Line]]:
        """The lines that share most with `wanted`, where a rare word counts for more."""
        scores: dict[int, float] = defaultdict(float)
        visits = 0
        for count, stem in sorted(
            (len(self._postings[stem]), stem) for stem in wanted & self._postings.keys()
        ):
            weight = 1 + 2 / math.sqrt(count)
            is_common = visits > _MOST_VISITS
            known = (at for at in scores if stem in self.lines[at].stems)
            for at in list(known) if is_common else self._postings[stem][:_MOST_VISITS]:
                scores[at] += weight
            visits += count
        best = nlargest(limit, scores, key=lambda at: (scores[at], -len(self.lines[at].text), -at))
        return [(scores[at], self.lines[at]) for at in best]

    @cached_property
    def figures(self) -> FigureIndex:
        return FigureIndex([line.mentions for line in (*self.lines, self.title)], self.source.published)

    @cached_property
    def table_scales(self) -> list[int]:
        return sorted({int(read_number(f"1{word}").value) for word in _TABLE_SCALE.findall(self.source.text)})

    @cached_property
    def squeezed(self) -> str:
        return squeeze(self.source.text)

    @cached_property
    def _squeezed_lines(self) -> tuple[str, list[int]]:
        pieces = [squeeze(line.text) for line in self.lines]
        return "".join(pieces), list(accumulate(map(len, pieces)))

    def find(self, words: str) -> list[Line]:
        """The lines in which `words` stand, whatever their width, case and punctuation."""
        wanted = squeeze(words)
        if not wanted or wanted not in self.squeezed:
            return []
        text, ends = self._squeezed_lines
        start = text.find(wanted)
        return self.lines[bisect_right(ends, start) : bisect_right(ends, start + len(wanted) - 1) + 1]

    @cached_property
    def _passage_starts(self) -> list[int]:
        starts, size = [0], 0
        for line, (_, end) in zip(self.lines[:-1], self._spans, strict=False):
            size += count_tokens(line.text)
            ends_paragraph = "\n" in self.source.text[end : self._spans[line.at + 1][0]]
            if size >= (_HEADING_TOKENS if ends_paragraph else _PASSAGE_TOKENS):
                starts.append(line.at + 1)
                size = 0
        return [*starts, len(self.lines)] if self.lines else [0]

    @cached_property
    def passages(self) -> list[str]:
        """A few sentences each, which together are the whole text."""
        return [self._text(self.lines[start], self.lines[end - 1]) for start, end in self._passage_bounds()]

    def passage_of(self, line: Line) -> int:
        return bisect_right(self._passage_starts, line.at) - 1

    def evidence(self, first: Line, last: Line | None = None) -> Evidence:
        if first is self.title:
            return Evidence(self.number, first.text, first.text)
        last, starts = last or first, self._passage_starts
        opening, closing = starts[self.passage_of(first)], starts[self.passage_of(last) + 1] - 1
        return Evidence(
            self.number, self._text(first, last), self._text(self.lines[opening], self.lines[closing])
        )

    def _passage_bounds(self) -> Iterator[tuple[int, int]]:
        return zip(self._passage_starts, self._passage_starts[1:], strict=False)

    def _text(self, first: Line, last: Line) -> str:
        return self.source.text[self._spans[first.at][0] : self._spans[last.at][1]]


def _chunks(text: str, start: int, end: int) -> list[Span]:
    return [chunk.span() for chunk in _CHUNK.finditer(text, start, end)]
