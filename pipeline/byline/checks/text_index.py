"""What is worked out from a source's whole text. Nothing is, before a rule asks for it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

from byline.checks.cell_index import CellIndex
from byline.checks.figure_index import FigureIndex
from byline.checks.words import stems
from byline.source import Source
from byline.text.dates import dates_in
from byline.text.figures import mentions_in
from byline.text.folding import fold, squeeze
from byline.text.languages import detect_language
from byline.text.mentions import Date
from byline.text.scripts import count_tokens
from byline.text.sentences import Span, sentence_spans

_CHUNK = re.compile(r"\S(?:.{0,900}$|.{400,900}(?<=\S)(?=\s)|.{0,900})")
_TOP = 600
_TOP_DATES = 2  # A masthead often shows the day of the visit above that of the article.
_PASSAGE_TOKENS = 90
_HEADING_TOKENS = 20
# A word in so many lines leads to none of them. The cap keeps a search from growing with the text.
_COMMON = 40
_LARGE = 100_000  # Characters.


class TextIndex:
    def __init__(self, source: Source) -> None:
        self.original = source

    @cached_property
    def spans(self) -> list[Span]:
        text = self.original.text
        return [
            span
            for start, end in sentence_spans(text)
            for span in ([(start, end)] if end - start < 900 else _chunks(text, start, end))
        ]

    def texts(self) -> Iterator[str]:
        """Of every line. As objects, most would only burden the garbage collector."""
        return (self.original.text[start:end] for start, end in self.spans)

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
    def cells(self) -> CellIndex:
        return CellIndex(self.original.text)

    @cached_property
    def squeezed(self) -> str:
        return squeeze(self.original.text)

    @cached_property
    def squeezed_lines(self) -> tuple[str, list[int]]:
        pieces = list(map(squeeze, self.texts()))
        return "".join(pieces), list(accumulate(map(len, pieces)))

    @cached_property
    def passage_starts(self) -> list[int]:
        starts, size = [0], 0
        for at, ((start, end), (following, _)) in enumerate(pairwise(self.spans), 1):
            size += count_tokens(self.original.text[start:end])
            if size >= (_HEADING_TOKENS if "\n" in self.original.text[end:following] else _PASSAGE_TOKENS):
                starts.append(at)
                size = 0
        return [*starts, len(self.spans)] if self.spans else starts

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(map(len, self.original.text.splitlines(keepends=True)))]


# Every row of a batch may cite the same large document.
_shared_index = lru_cache(maxsize=4)(TextIndex)


def index_of(source: Source) -> TextIndex:
    return _shared_index(source) if len(source.text) > _LARGE else TextIndex(source)


def _chunks(text: str, start: int, end: int) -> list[Span]:
    return [chunk.span() for chunk in _CHUNK.finditer(text, start, end)]
