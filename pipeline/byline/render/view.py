"""What a reader is shown of an article, decided once for every format but JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

from byline.article import DOUBTFUL, Article, Citations, Claim, Problem, Reference, Status
from byline.render.cleaning import edited, link_to, without_file_addresses, without_folders
from byline.render.labels import Labels, labels_for
from byline.source import site_of
from byline.text.citations import cited, without_citations
from byline.text.lengths import plain
from byline.text.lines import one_line, printable

_WITH_ARTICLE = ("ready", "review", "unchecked")


@dataclass(frozen=True)
class Listing:
    """A source as it is listed. `link` is empty unless it is on the web."""

    id: int
    name: str
    link: str
    publisher: str
    published: date | None
    snippet: bool
    details: str

    @property
    def line(self) -> str:
        return f"[{self.id}] {self.name} — {self.details}"


@dataclass(frozen=True)
class ArticleView:
    """`text` is Markdown: the body, or a paused job's findings. `problems` leaves out doubtful sentences."""

    status: Status
    language: str
    labels: Labels
    is_clean: bool
    title: str
    text: str
    claims: tuple[Claim, ...]
    sources: tuple[Listing, ...]
    known_sources: Mapping[int, Listing]
    problems: tuple[str, ...]
    advice: tuple[str, ...]
    digest_notice: str

    @property
    def has_article(self) -> bool:
        return self.status in _WITH_ARTICLE

    @property
    def heading(self) -> str:
        """For where a title is a must."""
        return self.title or self.labels["untitled" if self.has_article else self.status]

    @property
    def status_line(self) -> str:
        return self.labels[self.status] + self.labels["stop"] + self.labels[f"{self.status}_means"]

    @property
    def needs_warning(self) -> bool:
        """Whether it would be a mistake to take this for finished copy."""
        return not self.has_article or (self.status == "review" and not self.is_clean)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(self.labels["note"] + advice for advice in self.advice)

    @property
    def doubts(self) -> tuple[Claim, ...]:
        return tuple(claim for claim in self.claims if claim.verdict in DOUBTFUL)

    @property
    def problems_heading(self) -> str:
        return self.labels["to_review" if self.has_article else "problems"]

    def wording(self, claim: Claim) -> str:
        """The sentence, to be quoted away from its place."""
        return one_line(plain(claim.text)) or one_line(claim.text)

    def finding(self, claim: Claim) -> str:
        """The verdict and its reason."""
        reason = claim.reason or self.labels[f"{claim.verdict}_means"]
        return self.labels[claim.verdict] + self.labels["colon"] + reason


def view_of(article: Article, citations: Citations) -> ArticleView:
    is_clean = citations == "none"
    labels = labels_for(article.language)
    shown = edited(article, lambda text: without_file_addresses(printable(text)))
    if is_clean:
        shown = edited(shown, without_citations)
    text = {"paused": shown.summary, "failed": "", "skipped": ""}.get(article.status, shown.body)
    # A draft with no marks cites nothing, yet its evidence comes from somewhere.
    used = set(cited(text)) or {evidence.source for claim in article.claims for evidence in claim.evidence}
    listed = [source.id for source in article.sources if source.cited or source.id in used]
    known = {source.id: _listing(source, labels) for source in article.sources}
    has_article = article.status in _WITH_ARTICLE
    claims = shown.claims if has_article and not is_clean else ()
    problems = [] if has_article and is_clean else _other_problems(article)
    return ArticleView(
        status=article.status,
        language=one_line(article.language),
        labels=labels,
        is_clean=is_clean,
        title=one_line(shown.title),
        text=text,
        claims=tuple(map(_tidied, claims)),
        sources=tuple(known[id] for id in listed if text and not is_clean),
        known_sources=known,
        problems=tuple(_message(problem.message) for problem in problems if not problem.is_advisory),
        advice=tuple(_advice(each, labels) for each in problems if each.is_advisory and not is_clean),
        digest_notice=labels["digest"] if text and article.model == "extractive" else "",
    )


def _other_problems(article: Article) -> list[Problem]:
    """Each doubtful sentence is a problem too. Any more of that kind are about the title."""
    doubts = [claim.text for claim in article.claims if claim.verdict in DOUBTFUL]
    has_more = sum(problem.kind in DOUBTFUL for problem in article.problems) > len(doubts)
    return [
        problem
        for problem in article.problems
        if problem.kind not in DOUBTFUL or (has_more and not problem.message.startswith(tuple(doubts)))
    ]


def _tidied(claim: Claim) -> Claim:
    evidence = [replace(e, quote=printable(e.quote), passage=printable(e.passage)) for e in claim.evidence]
    return replace(claim, reason=_message(claim.reason), evidence=tuple(evidence))


def _advice(problem: Problem, labels: Labels) -> str:
    return labels.get(f"advice_{problem.kind}") or _message(problem.message)


def _message(text: str) -> str:
    return one_line(without_folders(text))


def _listing(source: Reference, labels: Labels) -> Listing:
    site = _message(site_of(source.url))
    name = _message(source.title) or site or labels["source"].format(source.id)
    publisher = _message(source.publisher) or site
    details = [
        publisher if publisher != name else "",
        source.published.isoformat() if source.published else labels["undated"],
        labels["snippet"] if source.snippet else "",
    ]
    return Listing(
        id=source.id,
        name=name,
        link=link_to(source.url),
        publisher=publisher,
        published=source.published,
        snippet=source.snippet,
        details=labels["comma"].join(filter(None, details)),
    )
