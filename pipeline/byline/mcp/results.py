"""What the tools answer: typed, and cut into pages that a model can read."""

import math
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import Literal

from byline.article import Article, Counts, Status
from byline.errors import UsageError
from byline.jobs.listing import JobSummary
from byline.render.view import Point, view_of
from byline.text.citations import cited

_PAGE_CHARACTERS = 10_000
_PAGE_POINTS = 20
_PAGE_SOURCES = 60
_LONGEST_LINE = 400

State = Literal[Status, "running", "pending"]


@dataclass(frozen=True)
class OpenPoint:
    name: str
    kind: str
    text: str
    reason: str = ""
    source_says: str = ""


@dataclass(frozen=True)
class CitedSource:
    number: int
    title: str
    url: str


@dataclass(frozen=True)
class ArticleResult:
    id: str
    status: State
    progress: str = ""
    error: str = ""
    counts: Counts | None = None
    open_points: tuple[OpenPoint, ...] = ()
    notes: tuple[str, ...] = ()
    title: str = ""
    text: str = ""
    sources: tuple[CitedSource, ...] = ()
    cost_usd: float | None = None
    page: int = 1
    pages: int = 1


@dataclass(frozen=True)
class ListedArticle:
    id: str
    status: str
    title: str
    open_points: int
    updated: datetime


@dataclass(frozen=True)
class ArticleList:
    articles: tuple[ListedArticle, ...]
    total: int


def listed(job: JobSummary) -> ListedArticle:
    return ListedArticle(job.id, job.status, _short(job.title or job.topic), job.open_points, job.updated)


def result_of(article: Article, page: int, with_text: bool) -> ArticleResult:
    """Each page has the next part of the text, the next open points, and the sources that those cite."""
    view = view_of(article, "numbers")
    texts = _pages_of(view.text) if with_text else []
    pages = max(1, len(texts), math.ceil(len(view.open_points) / _PAGE_POINTS))
    if page > pages:
        raise UsageError(f"There is no page {page}. The last is {pages}.")
    text, points = (
        "".join(texts[page - 1 : page]),
        view.open_points[(page - 1) * _PAGE_POINTS :][:_PAGE_POINTS],
    )
    numbers = {*cited(text), *(number for each in points if each.claim for number in each.claim.sources)}
    sources = [each for each in view.sources if pages == 1 or each.id in numbers][:_PAGE_SOURCES]
    return ArticleResult(
        id=view.id,
        status=view.status,
        counts=Counts.of(article.claims) if article.claims else None,
        open_points=tuple(_open_point(point) for point in points),
        notes=tuple(map(_short, filter(None, (view.digest_notice, *view.advice[:_PAGE_POINTS])))),
        title=_short(view.title),
        text=text,
        sources=tuple(CitedSource(each.id, _short(each.name), each.link) for each in sources),
        cost_usd=article.usage.cost_usd,
        page=page,
        pages=pages,
    )


def _open_point(point: Point) -> OpenPoint:
    if not (claim := point.claim):
        return OpenPoint(point.name, point.name, _short(point.wording))
    says = "".join(f"[{each.source}] {each.quote or each.passage}" for each in claim.evidence[:1])
    return OpenPoint(point.name, claim.verdict, _short(claim.text), _short(claim.reason), _short(says))


def _pages_of(text: str) -> list[str]:
    """Cut after a line, where there is one. They add up to the text."""
    cuts = [0]
    while len(text) - cuts[-1] > _PAGE_CHARACTERS:
        end = cuts[-1] + _PAGE_CHARACTERS
        cuts.append(text.rfind("\n", end - _PAGE_CHARACTERS // 2, end) + 1 or end)
    return [text[start:end] for start, end in pairwise([*cuts, len(text)])]


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…"
