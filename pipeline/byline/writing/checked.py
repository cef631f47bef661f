"""A draft with the check's marks on it."""

from collections.abc import Iterator
from dataclasses import dataclass

from byline.article import DOUBTFUL, Claim, Problem, Status, Verdict
from byline.brief import Length
from byline.checks import Report
from byline.draft import Draft
from byline.text.lengths import measure

# How much each finding counts against a draft. An invented fact outweighs any miss of the length.
_WEIGHTS = {"language": 20, "unsupported": 5, "title": 5, "judge": 3, "uncited": 2, "copied": 2}


def lacks(draft: Draft, report: Report) -> Iterator[Problem]:
    """What byline asks of its own articles, and not of a draft that someone brings to be checked."""
    if not draft.title:
        yield Problem("title", "The article has no title.")
    if not any(claim.sources or claim.verdict in DOUBTFUL for claim in report.claims):
        yield Problem("uncited", "No sentence states a fact from a source.")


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
    def can_be_mended(self) -> bool:
        """A judge that failed is no fault of the writer's."""
        return any(not problem.is_advisory and problem.kind != "judge" for problem in self.problems)

    def has(self, kind: str) -> bool:
        return any(problem.kind == kind for problem in self.report.problems)

    def beats(self, other: "CheckedDraft") -> bool:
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
