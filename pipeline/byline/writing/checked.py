"""The second step: a draft is checked, and can then be compared with another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from byline.article import DOUBTFUL, Claim, Problem, Status, Verdict
from byline.brief import Brief, Length
from byline.checks import Check, Checker, Judge, Report
from byline.draft import Draft
from byline.events import Event, Listener
from byline.job import Version
from byline.messages import message
from byline.research.ledger import Ledger
from byline.text.lengths import measure

# How much each problem counts against a draft. An invented fact outweighs any miss of the length.
_WEIGHTS = {"language": 20, "unsupported": 5, "title": 5, "judge": 3, "uncited": 5, "copied": 2}


def with_draft(version: Version, draft: Draft) -> Version:
    length = version.article.length
    measured = replace(length, actual=measure(draft.body, length.unit))
    return replace(version, draft=draft).with_article(title=draft.title, body=draft.body, length=measured)


@dataclass(frozen=True)
class CheckedDraft:
    draft: Draft
    report: Report
    length: Length | None = None

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        return tuple(claim.verdict for claim in self.report.claims)

    @property
    def doubtful(self) -> list[Claim]:
        return [claim for claim in self.report.claims if claim.verdict in DOUBTFUL]

    @property
    def problems(self) -> list[Problem]:
        sentences = [Problem(claim.verdict, f"{claim.text} — {claim.reason}") for claim in self.doubtful]
        return [*sentences, *self.report.problems]

    @property
    def status(self) -> Status:
        return "ready" if all(problem.is_advisory for problem in self.problems) else "review"

    @property
    def can_be_repaired(self) -> bool:
        """A judge that failed is no fault of the writer's."""
        return any(not problem.is_advisory and problem.kind != "judge" for problem in self.problems)

    def into(self, version: Version) -> Version:
        """With this draft and what the check found, in the ledger's numbers."""
        report = self.report
        return replace(with_draft(version, self.draft), copied=report.copied).with_article(
            status=self.status, title_claim=report.title, claims=report.claims, problems=tuple(self.problems)
        )

    def has(self, kind: str) -> bool:
        return any(problem.kind == kind for problem in self.report.problems)

    def is_better_than(self, other: "CheckedDraft") -> bool:
        """Fewer faults, and not by throwing most of the sound sentences away."""
        is_too_long = other.has("length") and other._excess > 0
        may_shrink = is_too_long or other.has("language")
        return self._weight < other._weight and (may_shrink or 2 * self._sound >= other._sound)

    @property
    def _sound(self) -> int:
        return sum(claim.verdict in ("supported", "unconfirmed") for claim in self.report.claims)

    @property
    def _excess(self) -> float:
        """As a share of the length asked for. Below zero for a short draft."""
        return measure(self.draft.body, self.length.unit) / self.length.target - 1 if self.length else 0

    @property
    def _weight(self) -> float:
        weight: float = sum(_WEIGHTS.get(problem.kind, 0) for problem in self.problems)
        if self.has("length"):
            weight += 1 + 4 * abs(self._excess) / (1 + abs(self._excess))
        return weight


class DraftChecker:
    """One serves every revision of a draft, and so judges only the sentences that changed.

    An `is_imported` draft is someone else's. It needs no title, and is held to a `language` only if asked.
    """

    def __init__(
        self,
        brief: Brief,
        judge: Judge | None,
        own_checks: Sequence[Check],
        listener: Listener,
        *,
        language: str | None,
        may_copy: bool,
        is_imported: bool = False,
    ) -> None:
        self._brief, self._listener, self._is_imported = brief, listener, is_imported
        self._checker = Checker(
            judge=judge,
            length=brief.length,
            language=language,
            may_copy=may_copy,
            today=brief.today,
            topic="" if is_imported else brief.topic,
            own_checks=own_checks,
            unmarked_cites_all=is_imported,
        )

    def check(self, draft: Draft, ledger: Ledger) -> CheckedDraft:
        self._listener(Event("check"))
        report = self._checker.check(
            draft, ledger.sources, ledger.calculations, ledger.addresses, shown=ledger.shown
        )
        if not self._is_imported:
            report = replace(report, problems=(*report.problems, *self._missing_parts(draft, report)))
        return CheckedDraft(draft, report, self._brief.length)

    def _missing_parts(self, draft: Draft, report: Report) -> Iterator[Problem]:
        if not draft.title:
            yield Problem("title", message("no_title", self._brief.language))
        if not any(claim.sources or claim.verdict in DOUBTFUL for claim in report.claims):
            yield Problem("uncited", message("no_cited_fact", self._brief.language))
