"""A sentence of a draft in its setting, and what a rule can find in it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal

from byline.checks.source_index import IndexedSource, SourceSentence
from byline.checks.words import detect_language, stems
from byline.draft import Calculation
from byline.text.figures import mentions_in
from byline.text.folding import fold
from byline.text.mentions import Date, Figure, Firmness, Mention

Role = Literal["sentence", "heading", "quotation", "reference"]

LONGEST_SENTENCE, MOST_FIGURES = 3000, 60

_NEAR = 6


@dataclass(frozen=True)
class Finding:
    """A hard one stands until the sentence changes. The judge can clear a soft one."""

    reason: str
    is_hard: bool = False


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
    """`words` is `text` without its markup. `pages` are what it cites, or else what its paragraph does."""

    text: str
    start: int
    words: str
    role: Role
    cites: Sequence[int]
    pages: Sequence[IndexedSource]
    before: str
    setting: DraftContext

    @cached_property
    def folded(self) -> str:
        return fold(self.words)

    @cached_property
    def stems(self) -> set[str]:
        return stems(self.folded)

    @cached_property
    def mentions(self) -> list[Mention]:
        return mentions_in(self.folded)

    @property
    def is_too_long(self) -> bool:
        return len(self.text) > LONGEST_SENTENCE or len(self.mentions) > MOST_FIGURES

    @property
    def has_figures(self) -> bool:
        return any(mention.firmness is Firmness.FIRM for mention in self.mentions)

    @cached_property
    def near(self) -> list[SourceSentence]:
        """The lines of its sources that are most like it, best first."""
        found = [each for page in self.pages for each in page.search(self.stems, _NEAR)]
        return [line for _, line in sorted(found, key=lambda each: -each[0])[:_NEAR]]

    @cached_property
    def foreign(self) -> list[IndexedSource]:
        """Its sources in another language, whose wording cannot be compared with its own."""
        own = (self.setting.language, detect_language(self.words))
        return [page for page in self.pages if page.language not in own]

    @cached_property
    def coverage(self) -> float:
        """The share of its words that are anywhere in its sources. Numbers have a check of their own."""
        words = [word for word in self.stems if not word[0].isdigit()]
        held = sum(any(word in page.vocabulary for page in self.pages) for word in words)
        return held / len(words) if words else 1

    def likeness(self, line: SourceSentence) -> float:
        """The share of its words that `line` holds."""
        return len(self.stems & line.stems) / (len(self.stems) or 1)

    def shown(self, mention: Mention) -> str:
        return self.words[mention.start : mention.end]

    @property
    def marks(self) -> str:
        return "".join(f"[{page.number}]" for page in self.pages) if len(self.pages) <= 4 else "the sources"
