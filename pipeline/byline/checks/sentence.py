"""A sentence of a draft, and the whole draft, as the rules see them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal

from byline.brief import Length
from byline.checks.amounts import Amount, amounts_in
from byline.checks.source_index import IndexedSource, SourceSentence
from byline.checks.thresholds import NEAR_LINES
from byline.checks.words import en, stems
from byline.draft import Calculation
from byline.text.figures import mentions_in
from byline.text.folding import fold
from byline.text.languages import detect_language
from byline.text.mentions import Date, Figure, Firmness, Mention

Role = Literal["sentence", "heading", "quotation", "reference"]

LONGEST_SENTENCE, MOST_FIGURES = 3000, 60

_CONNECTIVES = stems(en.CONNECTIVES)


@dataclass(frozen=True)
class DraftContext:
    """What all the sentences of a draft share. `sums` are those whose inputs are sourced."""

    today: date
    topic: str
    language: str
    is_copy: bool
    sums: Sequence[Calculation]
    urls: Collection[str]

    @cached_property
    def topic_figures(self) -> set[Figure | Date]:
        return {reading for mention in mentions_in(self.topic) for reading in mention.readings}


@dataclass(eq=False)
class Sentence:
    """`words` is `text` without its markup. `sources` are what it cites, or else what its paragraph does.

    A row of a table has its headings among its `words`, and their line as `table_head`.
    """

    text: str
    start: int
    words: str
    role: Role
    cites: Sequence[int]
    sources: Sequence[IndexedSource]
    before: str
    context: DraftContext
    table_head: str = ""

    @cached_property
    def folded(self) -> str:
        return fold(self.words)

    @cached_property
    def stems(self) -> set[str]:
        return stems(self.folded)

    @cached_property
    def mentions(self) -> list[Mention]:
        return mentions_in(self.folded)

    @cached_property
    def amounts(self) -> list[Amount]:
        return amounts_in(self.folded, self.mentions)

    @property
    def is_too_long(self) -> bool:
        return len(self.text) > LONGEST_SENTENCE or len(self.mentions) > MOST_FIGURES

    @property
    def has_figures(self) -> bool:
        return any(mention.firmness is Firmness.FIRM for mention in self.mentions)

    @cached_property
    def near(self) -> list[SourceSentence]:
        """The lines of its sources that are most like it, best first."""
        found = [each for source in self.sources for each in source.search(self.stems, NEAR_LINES)]
        return [line for _, line in sorted(found, key=lambda each: -each[0])[:NEAR_LINES]]

    @cached_property
    def foreign(self) -> list[IndexedSource]:
        """Its sources in another language, whose wording cannot be compared with its own."""
        own = (self.context.language, detect_language(self.words))
        return [source for source in self.sources if source.language not in own]

    @cached_property
    def content_words(self) -> set[str]:
        """Numbers have a check of their own."""
        return {word for word in self.stems - _CONNECTIVES if not word[0].isdigit()}

    @cached_property
    def word_overlap(self) -> float:
        """The share of its content words that are anywhere in its sources."""
        held = sum(any(word in source.vocabulary for source in self.sources) for word in self.content_words)
        return held / len(self.content_words) if self.content_words else 1

    def likeness(self, line: SourceSentence) -> float:
        """The share of its words that `line` holds."""
        return len(self.stems & line.stems) / (len(self.stems) or 1)

    def shown(self, mention: Mention) -> str:
        return self.words[mention.start : mention.end]

    @property
    def marks(self) -> str:
        """Empty when there are too many to list."""
        return "".join(f"[{source.number}]" for source in self.sources) if len(self.sources) <= 4 else ""


@dataclass(frozen=True)
class WholeDraft:
    """What a rule of the whole article sees. `length` and `language` are those that were asked for."""

    body: str
    prose: str
    sentences: Sequence[Sentence]
    sources: Mapping[int, IndexedSource]
    cited: Sequence[IndexedSource]
    length: Length | None
    language: str | None
    context: DraftContext
