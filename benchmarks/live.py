"""Twenty briefs, half of them Japanese, against live Bedrock and search. It costs money.

python benchmarks/live.py --budget USD

The model, the search and the store are your own settings, from the environment and byline.toml.
"Supported" is the verdict of byline's own rules and judge, not a reader's. Read one with `byline show`.
"""

import argparse
import re
import sys
import time
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from byline.agent.parser import parse
from byline.article import Verdict
from byline.config import load_settings
from byline.errors import BylineError, JobError, error_kind
from byline.job import Version
from byline.jobs.lookup import find_job, version_of
from byline.jobs.scheduling import BatchBudget
from byline.jobs.service import Jobs
from byline.progress import dollars
from byline.writing.answer import draft_in

BRIEFS = tomllib.loads(Path(__file__).with_name("live.toml").read_text("utf-8"))["briefs"]
MOST_FOR_ONE = 1.0  # Dollars.
REFUSALS = ("refusal", "guardrail", "declined")
WRITERS_OWN_TAGS = re.compile(r"<(?:replace|no[ _-]?more|cannot[ _-]?write)", re.IGNORECASE)


@dataclass(frozen=True)
class Trial:
    version: Version
    seconds: float

    @property
    def failure(self) -> str:
        article = self.version.article
        return article.problems[0].kind if article.status == "failed" else ""

    @property
    def cost(self) -> float:
        return self.version.article.usage.cost_usd or 0

    @property
    def meets_length(self) -> bool:
        brief, actual = self.version.brief, self.version.article.length.actual
        return bool(brief and brief.length.shortest <= actual <= brief.length.longest)

    def __str__(self) -> str:
        article = self.version.article
        about = article.problems[0].message if self.failure else article.title
        return f"{article.id}  {article.status:7}{dollars(self.cost):>8}{self.seconds:5.0f} s  {about}"


def try_brief(jobs: Jobs, brief: dict[str, Any], most_cost: float) -> Trial:
    """Raises what would fail every brief alike."""
    options = {name: value for name, value in brief.items() if name != "topic"}
    fixed = {"fresh": True, "pause": False, "check": "full", "max_cost": most_cost}
    settings, started = load_settings(options | fixed), time.monotonic()
    try:
        article = jobs.write(brief["topic"], settings)
    except JobError as error:
        if error_kind(error.kind).stops_batch or not error.article:
            raise
        article = error.article
    seconds, store = time.monotonic() - started, jobs.store(settings)
    return Trial(version_of(store, find_job(store, article.id)), seconds)


def trials_within(most_dollars: float) -> Iterator[Trial]:
    """One at a time, so that no article waits for another, and a free search is not flooded."""
    jobs, budget, most_cost = Jobs(), BatchBudget(most_dollars), min(most_dollars, MOST_FOR_ONE)
    for brief in BRIEFS:
        if not budget.how_many_fit([most_cost]):
            return
        with budget.reserve(most_cost) as reservation:
            trial = try_brief(jobs, brief, most_cost)
            reservation.spend(trial.version.article.usage)
            reservation.finish(trial.version.article)
        yield trial


def is_malformed(reply: str) -> bool:
    """Past what the parser forgives: it holds no action, no whole article, no repair and no refusal."""
    parsed = parse(reply)
    return not (parsed.actions or draft_in(parsed.answer, parsed.is_closed) or WRITERS_OWN_TAGS.search(reply))


def share_supported(verdicts: Iterable[Verdict]) -> str:
    counts = Counter(verdict for verdict in verdicts if verdict != "no_claim")
    supported, total = counts["supported"], counts.total()
    return f"{supported} of {total} ({supported / total:.0%})" if total else "none"


def figures(trials: Sequence[Trial]) -> dict[str, object]:
    versions = [trial.version for trial in trials]
    written = [trial for trial in trials if not trial.failure]
    replies = [turn.text for each in versions for turn in each.conversation if turn.role == "assistant"]
    refusals = sum(trial.failure in REFUSALS for trial in trials)
    return {
        "Briefs run": len(trials),
        "Ready": sum(version.article.status == "ready" for version in versions),
        "Refusals": refusals,
        "Other failures": len(trials) - len(written) - refusals,
        "Replies with a format error": f"{sum(map(is_malformed, replies))} of {len(replies)}",
        "Length met": f"{sum(trial.meets_length for trial in written)} of {len(written)}",
        "Supported before repair": share_supported(v for each in versions for v in each.first_verdicts),
        "Supported after repair": share_supported(
            c.verdict for each in versions for c in each.article.claims
        ),
        "Dollars in all": dollars(sum(trial.cost for trial in trials)),
        "Dollars an article, median": dollars(median(each.cost for each in written)) if written else "none",
        "Seconds an article, median": f"{median(each.seconds for each in written):.1f}"
        if written
        else "none",
    }


def table(trials: Sequence[Trial]) -> str:
    languages = ([each for each in trials if each.version.article.language == code] for code in ("en", "ja"))
    columns = [*map(figures, languages), figures(trials)]
    rows = [f"| {name} | {' | '.join(str(column[name]) for column in columns)} |" for name in columns[0]]
    return "\n".join(["| | English | Japanese | All |", "|---|---|---|---|", *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    rule = "no brief starts unless the rest of this would pay for the most costly brief so far"
    parser.add_argument("--budget", type=float, required=True, metavar="USD", help=rule)
    budget = parser.parse_args().budget
    if not budget > 0:
        parser.error("Give a --budget of more than 0 dollars.")

    trials: list[Trial] = []
    try:
        for trial in trials_within(budget):
            trials.append(trial)
            print(trial, file=sys.stderr)
    except BylineError as error:
        sys.exit(f"Stopped. {error}")
    finally:  # What was paid for is reported, even after Ctrl-C.
        if trials:
            print(table(trials))
    if len(trials) < len(BRIEFS):
        print(f"\nThe budget of ${budget:g} paid for {len(trials)} of the {len(BRIEFS)} briefs.")


if __name__ == "__main__":
    main()
