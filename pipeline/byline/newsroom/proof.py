"""A draft with the check's marks on it."""

from dataclasses import dataclass

from byline.article import DOUBTFUL, Claim, Problem, Status, Verdict
from byline.brief import Length
from byline.checks import Report
from byline.draft import Draft
from byline.text.lengths import measure

# How much each finding counts against a draft. An invented fact outweighs any miss of the length.
_WEIGHTS = {"language": 20, "unsupported": 5, "title": 5, "check": 5, "judge": 3, "uncited": 2, "copied": 2}


@dataclass(frozen=True)
class Proof:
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

    def beats(self, other: "Proof") -> bool:
        """Fewer faults, and not by throwing most of the sound sentences away."""
        may_shrink = other.has("length") or other.has("language")
        return self._weight < other._weight and (may_shrink or 2 * self._sound >= other._sound)

    @property
    def _sound(self) -> int:
        return sum(claim.verdict in ("supported", "unconfirmed") for claim in self.report.claims)

    @property
    def _weight(self) -> float:
        weight: float = sum(_WEIGHTS.get(problem.kind, 0) for problem in self.problems)
        if self.length and self.has("length"):
            gap = abs(measure(self.draft.body, self.length.unit) / self.length.target - 1)
            weight += 1 + 3.9 * gap / max(1, gap)
        return weight
