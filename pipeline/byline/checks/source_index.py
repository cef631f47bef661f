"""A source, read for checking. Nothing is worked out before a rule asks for it."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from heapq import nlargest
from itertools import accumulate, pairwise

from byline.article import Evidence
from byline.checks.figure_index import FigureIndex
from byline.checks.words import detect_language, stems
from byline.source import Source
from byline.text.dates import dates_in
from byline.text.figures import mentions_in
from byline.text.folding import fold, squeeze
from byline.text.mentions import Date, Mention
from byline.text.numerals import read_number
from byline.text.passages import is_sentence
from byline.text.scripts import count_tokens
from byline.text.sentences import Span, sentence_spans

_CHUNK = re.compile(r"\S(?:.{0,900}$|.{400,900}(?<=\S)(?=\s)|.{0,900})")
_TABLE_SCALE = re.compile(
    r"(?:[(（:：]|[Ii]n )[$€£¥ ]?(thousand|million|billion|千|百万|万|億)(?=s\b|[円人台ド]|\))"
)
_TOP = 600
_TOP_DATES = 2  # A masthead often shows the day of the visit above that of the article.
_PASSAGE_TOKENS = 90
_HEADING_TOKENS = 20
# A word in so many lines leads to none of them. The cap keeps a search from growing with the text.
_COMMON = 40


@dataclass(eq=False)
class SourceSentence:
    """A sentence of a source, or a heading, or a row of a table."""

    source: "IndexedSource" = field(repr=False)
    at: int
    text: str

    @property
    def page(self) -> "IndexedSource":
        return self.source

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
    def is_row(self) -> bool:
        return not is_sentence(self.text)


class IndexedSource:
    def __init__(self, number: int, source: Source) -> None:
        self.number, self.original = number, source
        self.source = source
        self.published = source.published
        self.title = SourceSentence(self, -1, source.title)
        self._lines: dict[int, SourceSentence] = {}

    @cached_property
    def _spans(self) -> list[Span]:
        text = self.original.text
        return [
            span
            for start, end in sentence_spans(text)
            for span in ([(start, end)] if end - start < 900 else _chunks(text, start, end))
        ]

    def line(self, at: int) -> SourceSentence:
        """The title comes after the last line."""
        if at == len(self._spans):
            return self.title
        if at not in self._lines:
            self._lines[at] = SourceSentence(self, at, self._text(at, at))
        return self._lines[at]

    def around(self, line: SourceSentence) -> list[SourceSentence]:
        return [line, *(self.line(at) for at in (line.at - 1, line.at + 1) if 0 <= at < len(self._spans))]

    def texts(self) -> Iterator[str]:
        """Of every line. Most are never needed as a `Line`, and would only burden the garbage collector."""
        return (self.original.text[start:end] for start, end in self._spans)

    @cached_property
    def language(self) -> str:
        text = self.original.text
        return detect_language(text[:600] + text[len(text) // 2 :][:1200])

    @cached_property
    def vocabulary(self) -> Mapping[str, tuple[int, ...]]:
        """Each stem, with the first lines that hold it."""
        source = self.original
        found: dict[str, tuple[int, ...]] = dict.fromkeys(
            stems(f"{source.title} {source.publisher} {source.url}"), ()
        )
        for at, text in enumerate(self.texts()):
            for stem in stems(text):
                if len(held := found.get(stem, ())) < _COMMON:
                    found[stem] = (*held, at)
        return found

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

    @cached_property
    def written(self) -> list[date]:
        """The days from which its "Tuesday" may count: its date, or else the first ones at its top."""
        if self.original.published:
            return [self.original.published]
        days = []
        for mention in dates_in(fold(self.original.text[:_TOP])):
            if isinstance(reading := mention.readings[0], Date):
                with suppress(ValueError):
                    days.append(date(*reading[:3]))
        return days[:_TOP_DATES]

    @cached_property
    def figures(self) -> FigureIndex:
        return FigureIndex(map(mentions_in, (*self.texts(), self.original.title)), self.written)

    @cached_property
    def table_scales(self) -> list[int]:
        return sorted(
            {int(read_number(f"1{word}").value) for word in _TABLE_SCALE.findall(self.original.text)}
        )

    @cached_property
    def squeezed(self) -> str:
        return squeeze(self.original.text)

    @cached_property
    def _squeezed_lines(self) -> tuple[str, list[int]]:
        pieces = list(map(squeeze, self.texts()))
        return "".join(pieces), list(accumulate(map(len, pieces)))

    def find(self, words: str) -> list[SourceSentence]:
        """The lines in which `words` stand, whatever their width, case and punctuation."""
        wanted = squeeze(words)
        if not wanted or wanted not in self.squeezed:
            return []
        text, ends = self._squeezed_lines
        start = text.find(wanted)
        first, last = bisect_right(ends, start), bisect_right(ends, start + len(wanted) - 1)
        return [self.line(at) for at in range(first, last + 1) if start >= 0]

    @cached_property
    def _passage_starts(self) -> list[int]:
        starts, size = [0], 0
        for at, ((start, end), (following, _)) in enumerate(pairwise(self._spans), 1):
            size += count_tokens(self.original.text[start:end])
            if size >= (_HEADING_TOKENS if "\n" in self.original.text[end:following] else _PASSAGE_TOKENS):
                starts.append(at)
                size = 0
        return [*starts, len(self._spans)] if self._spans else starts

    @cached_property
    def passages(self) -> list[str]:
        """A few sentences each, which together are the whole text."""
        return [self._text(start, end - 1) for start, end in pairwise(self._passage_starts)]

    def passage_of(self, line: SourceSentence) -> int:
        return bisect_right(self._passage_starts, line.at) - 1

    def evidence(self, first: SourceSentence, last: SourceSentence) -> Evidence:
        if first is self.title:
            return Evidence(self.number, first.text, first.text)
        starts = self._passage_starts
        passage = self._text(starts[self.passage_of(first)], starts[self.passage_of(last) + 1] - 1)
        return Evidence(self.number, self._text(first.at, last.at), passage, self.location_of(first))

    def line_number(self, line: SourceSentence) -> int:
        """Which line of the source's text holds it, from 0."""
        return bisect_right(self._line_starts, self._spans[line.at][0]) - 1

    def location_of(self, line: SourceSentence) -> str:
        return self.original.location_of(self.line_number(line)) if self.original.locations else ""

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.original.text))]

    def _text(self, first: int, last: int) -> str:
        return self.original.text[self._spans[first][0] : self._spans[last][1]]


def _chunks(text: str, start: int, end: int) -> list[Span]:
    return [chunk.span() for chunk in _CHUNK.finditer(text, start, end)]
