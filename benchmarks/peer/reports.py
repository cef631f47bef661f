"""Long reports: by section, in one conversation, and by gpt-researcher. docs/side-by-side.md has the method.

python benchmarks/peer/reports.py DATA_FOLDER --byline PYTHON --peer PYTHON
"""

import argparse
import os
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from report_scripted import ForDetailedReport, ForOneConversation, ForSections
from report_story import Report, report_for
from runs import Run, byline_with, peer_with
from table import Row, arguments, compared, print_table

WORDS, SHORTEST, LONGEST = 5000, 2500, 10_000
MOST_WALL, MOST_GROWTH = 0.5, 1.2


def by_section(python: Path, report: Report, rate: float | None = None, errs: bool = False) -> Run:
    return byline_with(ForSections(report, rate, errs), python, report)


def in_one_conversation(python: Path, report: Report, rate: float) -> Run:
    return byline_with(ForOneConversation(report, rate), python, report, "--form", "news")


def by_peer(python: Path, report: Report, rate: float) -> Run:
    model = ForDetailedReport(report, rate)
    # It searches for a subtopic's name first. A page found then would not be ranked by its own query.
    results = report.results | dict.fromkeys(model.subtopics, report.results[report.topic])
    return peer_with(model, python, replace(report, results=results), "peer_report.py")


def facts_in(runs: list[Run]) -> tuple[str, bool]:
    found, planted = sum(run.facts for run in runs), sum(len(run.story.facts) for run in runs)
    return f"{found} of {planted}", found == planted


def rows_against(theirs: list[Run], ours: list[Run]) -> list[Row]:
    def most(runs: list[Run], *roles: str) -> str:
        return str(max(sum(call.role in roles for call in run.calls) for run in runs))

    return [
        compared(
            "Wall time", [run.wall for run in theirs], [run.wall for run in ours], "{:.0f} s", MOST_WALL
        ),
        Row("Planted facts that reach their writer", facts_in(theirs)[0], facts_in(ours)[0]),
        Row(
            "Calls to the writing model, most",
            *(most(runs, "plan", "write", "repair") for runs in (theirs, ours)),
        ),
        Row("Of which repairs", most(theirs, "repair"), most(ours, "repair")),
        Row("Calls to the judge, most", most(theirs, "judge"), most(ours, "judge")),
    ]


def wall_times(asked: argparse.Namespace, seeds: range) -> bool:
    ours, single, peer = list[Run](), list[Run](), list[Run]()
    for seed in seeds:
        report = report_for(WORDS, asked.data, seed)
        ours.append(by_section(asked.byline, report, asked.rate))
        single.append(in_one_conversation(asked.byline, report, asked.rate))
        peer.append(by_peer(asked.peer, report, asked.rate))
    heading = f"{WORDS:,} words at {asked.rate:g} tokens a second"
    is_sooner = print_table(heading, rows_against(single, ours), "One conversation")
    return print_table(heading, rows_against(peer, ours)) and is_sooner


def growth(asked: argparse.Namespace, seeds: range) -> bool:
    short, long = (
        [by_section(asked.byline, report_for(words, asked.data, seed)) for seed in seeds]
        for words in (SHORTEST, LONGEST)
    )

    def a_word(runs: list[Run]) -> list[float]:
        return [(run.sent_to_writer + run.sent_to_judge) / run.story.length.target for run in runs]

    found, is_all = facts_in(long)
    found_in_short, is_all_in_short = facts_in(short)
    rows = [
        compared("Prompt characters a word", a_word(short), a_word(long), "{:.0f}", MOST_GROWTH),
        Row(
            "Planted facts that reach their writer", found_in_short, found, "all", is_all and is_all_in_short
        ),
    ]
    return print_table(f"From {SHORTEST:,} to {LONGEST:,} words", rows, f"{SHORTEST:,} words")


def one_fault(asked: argparse.Namespace) -> bool:
    report = report_for(WORDS, asked.data, asked.seed)
    right, wrong = (
        Counter(call.role for call in by_section(asked.byline, report, errs=errs).calls)
        for errs in (False, True)
    )
    more = {"repair": 1, "judge": 1}
    rows = [
        Row(
            f"Calls to {role}",
            str(right[role]),
            str(count),
            f"{more.get(role, 0)} more",
            count == right[role] + more.get(role, 0),
        )
        for role, count in wrong.items()
    ]
    return print_table("With one faulty sentence", rows, "With none")


def main() -> int:
    parser = arguments(__doc__.splitlines()[0], rounds=3)
    parser.add_argument("--rate", type=float, default=60, help="tokens a second (default: 60)")
    asked = parser.parse_args()
    seeds = range(asked.seed, asked.seed + asked.rounds)
    met = [one_fault(asked), growth(asked, seeds), wall_times(asked, seeds)]
    print(f"\nLoad average over five minutes: {os.getloadavg()[1]:.1f}, on {os.cpu_count()} cores.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
