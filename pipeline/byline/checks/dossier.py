"""What the judge is shown: the claims, and each passage that they need, once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from byline.checks.page import Line, Page
from byline.checks.statement import Statement
from byline.checks.sums import results_in
from byline.templates import Templates
from byline.text.scripts import count_tokens

Passage = tuple[Page, int]

_MOST_CLAIMS = 80
_MOST_TOKENS = 24_000
_FOREIGN_TOKENS = 2000  # Words do not lead to the passage of a source in another language.
_WHOLE_TOKENS = 16_000


@dataclass(frozen=True, eq=False)
class Case:
    """A statement for the judge, with its best lines and the doubts that the rules have."""

    statement: Statement
    lines: Sequence[Line]
    doubts: Sequence[str]

    def best_passages(self) -> list[Passage]:
        found = [(line.page, line.page.passage_of(line)) for line in self.lines if line.at >= 0]
        openings = [(page, 0) for page in self.statement.pages[:2] if page.passages]
        return list(dict.fromkeys(found or openings))

    def passages(self, is_whole: bool) -> list[Passage]:
        pages = self.statement.pages if is_whole else self.statement.foreign
        budget = (_WHOLE_TOKENS if is_whole else _FOREIGN_TOKENS) // (len(pages) or 1)
        return [*self.best_passages(), *(each for page in pages for each in self._within(page, budget))]

    def _within(self, page: Page, budget: int) -> Iterator[Passage]:
        """All of the page if it fits, and otherwise its likeliest parts."""
        likely = (page.passage_of(line) for _, line in page.search(self.statement.stems, 30))
        for at in dict.fromkeys([*likely, *range(min(len(page.passages), budget))]):
            if (budget := budget - count_tokens(page.passages[at])) < 0:
                return
            yield page, at


@dataclass
class Dossier:
    """One call's worth. A claim's id is its position, from 1."""

    is_whole: bool
    cases: list[Case] = field(default_factory=list)
    passages: set[Passage] = field(default_factory=set)
    tokens: int = 0

    def has_all_of(self, case: Case) -> bool:
        pages = case.statement.pages
        return all((page, at) in self.passages for page in pages for at in range(len(page.passages)))

    def message(self, templates: Templates) -> str:
        ordered = sorted(self.passages, key=lambda passage: (passage[0].number, passage[1]))
        ids = {passage: number for number, passage in enumerate(ordered, 1)}
        sources: dict[Page, list[tuple[int, str]]] = {}
        for page, at in ordered:
            sources.setdefault(page, []).append((ids[page, at], page.passages[at]))
        claims, previous = [], ""
        for case in self.cases:
            statement = case.statement
            sums = [s for s in statement.setting.sums if any(results_in(m, s) for m in statement.mentions)]
            claims.append(
                {
                    "text": statement.words,
                    "sources": [page.number for page in statement.pages],
                    "see": [ids[passage] for passage in case.best_passages()],
                    "context": statement.before if statement.before != previous else "",
                    "doubts": case.doubts,
                    "sums": sums,
                }
            )
            previous = statement.words
        today = self.cases[0].statement.setting.today
        return templates("dossier", today=today, is_whole=self.is_whole, sources=sources, claims=claims)


def dossiers(cases: Sequence[Case], is_whole: bool) -> list[Dossier]:
    found = [Dossier(is_whole)]
    for case in cases:
        passages = set(case.passages(is_whole))
        full = (
            len(found[-1].cases) >= _MOST_CLAIMS
            or found[-1].tokens + _cost(passages, found[-1]) > _MOST_TOKENS
        )
        if found[-1].cases and full:
            found.append(Dossier(is_whole))
        dossier = found[-1]
        dossier.tokens += _cost(passages, dossier)
        dossier.cases.append(case)
        dossier.passages |= passages
    return found if cases else []


def _cost(passages: set[Passage], dossier: Dossier) -> int:
    return sum(count_tokens(page.passages[at]) for page, at in passages - dossier.passages)
