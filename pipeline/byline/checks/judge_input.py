"""What the judge is shown: the claims, and each passage that they need, once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from byline.checks.sentence import Sentence
from byline.checks.source_index import IndexedSource, SourceSentence
from byline.checks.sums import results_in
from byline.prompting import Templates
from byline.text.scripts import count_tokens

Passage = tuple[IndexedSource, int]

_MOST_CLAIMS = 80
_MOST_TOKENS = 24_000
_FOREIGN_TOKENS = 2000  # Words do not lead to the passage of a source in another language.
_WHOLE_TOKENS = 16_000


@dataclass(frozen=True, eq=False)
class JudgeInput:
    """A sentence for the judge, with its best lines and the doubts that the rules have."""

    sentence: Sentence
    lines: Sequence[SourceSentence]
    doubts: Sequence[str]

    def best_passages(self) -> list[Passage]:
        found = [(line.page, line.page.passage_of(line)) for line in self.lines if line.at >= 0]
        openings = [(page, 0) for page in self.sentence.pages[:2] if page.passages]
        return list(dict.fromkeys(found or openings))

    def passages(self, is_whole: bool) -> list[Passage]:
        pages = self.sentence.pages if is_whole else self.sentence.foreign
        budget = (_WHOLE_TOKENS if is_whole else _FOREIGN_TOKENS) // (len(pages) or 1)
        return [*self.best_passages(), *(each for page in pages for each in self._within(page, budget))]

    def _within(self, page: IndexedSource, budget: int) -> Iterator[Passage]:
        """All of the page if it fits, and otherwise its likeliest parts."""
        likely = (page.passage_of(line) for _, line in page.search(self.sentence.stems, 30))
        for at in dict.fromkeys([*likely, *range(min(len(page.passages), budget))]):
            if (budget := budget - count_tokens(page.passages[at])) < 0:
                return
            yield page, at


@dataclass
class JudgeBatch:
    """One call's worth. A claim's id is its position, from 1."""

    is_whole: bool
    cases: list[JudgeInput] = field(default_factory=list)
    passages: set[Passage] = field(default_factory=set)
    tokens: int = 0

    def has_all_of(self, case: JudgeInput) -> bool:
        pages = case.sentence.pages
        return all((page, at) in self.passages for page in pages for at in range(len(page.passages)))

    def message(self, templates: Templates) -> str:
        ordered = sorted(self.passages, key=lambda passage: (passage[0].number, passage[1]))
        ids = {passage: number for number, passage in enumerate(ordered, 1)}
        sources: dict[IndexedSource, list[tuple[int, str]]] = {}
        for page, at in ordered:
            sources.setdefault(page, []).append((ids[page, at], page.passages[at]))
        claims, previous = [], ""
        for case in self.cases:
            sentence = case.sentence
            sums = [s for s in sentence.setting.sums if any(results_in(m, s) for m in sentence.mentions)]
            claims.append(
                {
                    "text": sentence.words,
                    "sources": [page.number for page in sentence.pages],
                    "see": [ids[passage] for passage in case.best_passages()],
                    "context": sentence.before if sentence.before != previous else "",
                    "doubts": case.doubts,
                    "sums": sums,
                }
            )
            previous = sentence.words
        today = self.cases[0].sentence.setting.today
        return templates("dossier", today=today, is_whole=self.is_whole, sources=sources, claims=claims)


def judge_batches(cases: Sequence[JudgeInput], is_whole: bool) -> list[JudgeBatch]:
    found = [JudgeBatch(is_whole)]
    for case in cases:
        passages = set(case.passages(is_whole))
        full = (
            len(found[-1].cases) >= _MOST_CLAIMS
            or found[-1].tokens + _cost(passages, found[-1]) > _MOST_TOKENS
        )
        if found[-1].cases and full:
            found.append(JudgeBatch(is_whole))
        dossier = found[-1]
        dossier.tokens += _cost(passages, dossier)
        dossier.cases.append(case)
        dossier.passages |= passages
    return found if cases else []


def _cost(passages: set[Passage], dossier: JudgeBatch) -> int:
    return sum(count_tokens(page.passages[at]) for page, at in passages - dossier.passages)
