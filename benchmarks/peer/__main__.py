"""byline and gpt-researcher side by side. docs/side-by-side.md has the method and the two environments.

python benchmarks/peer DATA_FOLDER --byline PYTHON --peer PYTHON
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from statistics import median
from typing import NamedTuple

from runs import Run, packages_of, run_byline, run_byline_at_length, run_peer
from story import story_for

MOST_SENT = {"en": 0.8, "ja": 0.25}
MOST_CPU, MOST_WALL, MOST_SIZE, MOST_DEPTH = 0.7, 0.8, 0.25, 3
LEAST_FED, LEAST_CACHED = 2, 0.7


class Row(NamedTuple):
    measure: str
    peer: str
    byline: str
    target: str = ""
    is_met: bool = True

    def __str__(self) -> str:
        outcome = self.target and ("met" if self.is_met else "missed")
        return f"| {self.measure} | {self.peer} | {self.byline} | {self.target} | {outcome} |"


def compared(measure: str, theirs: list[float], ours: list[float], form: str, most: float) -> Row:
    """The ratio is taken within each round, whose two runs had the same pages and nearly the same load."""
    ratios = [mine / other for mine, other in zip(ours, theirs, strict=True)]
    times = f"{median(ratios):.2f} times" + f", {min(ratios):.2f} to {max(ratios):.2f}" * (len(ratios) > 1)
    peer, byline = form.format(median(theirs)), form.format(median(ours))
    return Row(measure, peer, f"{byline} ({times})", f"at most {most} times", median(ratios) <= most)


def rows_of_rounds(language: str, peer: list[Run], byline: list[Run]) -> Iterator[Row]:
    def both(name: str) -> tuple[list[float], list[float]]:
        return list(map(attrgetter(name), peer)), list(map(attrgetter(name), byline))

    planted, (theirs, ours) = sum(len(run.story.facts) for run in byline), map(sum, both("facts"))
    found = f"{theirs} of {planted}", f"{ours} of {planted}"
    yield Row("Planted facts that reach the writer", *found, "all", ours == planted)
    sent = both("sent_to_writer")
    yield compared("Characters sent to the writing model", *sent, "{:,.0f}", MOST_SENT[language])
    yield Row("Characters sent to the judge", "no check", f"{median(both('sent_to_judge')[1]):,.0f}")
    fed = min(run.fed for run in byline)
    yield Row(
        "Passages, in article lengths, least", "", f"{fed:.2f}", f"at least {LEAST_FED}", fed >= LEAST_FED
    )
    theirs, ours = map(max, both("depth"))
    yield Row(
        "Model calls one after another, most", f"{theirs}", f"{ours}", f"{MOST_DEPTH}", ours <= MOST_DEPTH
    )
    yield compared("CPU time", *both("cpu"), "{:.2f} s", MOST_CPU)
    yield compared("Wall time", *both("wall"), "{:.2f} s", MOST_WALL)


def rows_of_language(language: str, asked: argparse.Namespace) -> Iterator[Row]:
    stories = [story_for(language, asked.data, asked.seed + number) for number in range(asked.rounds)]
    peer: list[Run] = []
    byline: list[Run] = []
    turns = [(run_peer, asked.peer, peer), (run_byline, asked.byline, byline)]
    for run, python, _ in turns:
        run(python, stories[0])  # Warms the file cache.
    for story in stories:
        turns.reverse()
        for run, python, runs in turns:
            runs.append(run(python, story))
    yield from rows_of_rounds(language, peer, byline)

    alone, whole = (run_byline_at_length(asked.byline, stories[0], check).cached for check in ("off", "full"))
    measure = "Input read from cache in eight steps"
    yield Row(measure, "", f"{alone:.0%}", f"at least {LEAST_CACHED:.0%}", alone >= LEAST_CACHED)
    yield Row("The same, with the judge's input counted", "", f"{whole:.0%}")


def installed_mib(python: Path) -> float:
    """Compiles what is not yet compiled, so that no run pays for that. Bytecode is not counted."""
    packages = packages_of(python)
    subprocess.run([python, "-W", "ignore", "-m", "compileall", "-qq", packages], check=False)
    files = (path for path in packages.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return sum(path.stat().st_size for path in files) / 2**20


def report(heading: str, rows: list[Row]) -> bool:
    print(
        f"\n| {heading} | gpt-researcher | byline | Target | |", "|---" * 5 + "|", *rows, sep="\n", flush=True
    )
    return all(row.is_met for row in rows)


def interpreter(typed: str) -> Path:
    if not Path(typed).is_file():
        raise argparse.ArgumentTypeError(f"{typed} is no file. Give an environment's bin/python.")
    return Path(typed).absolute()  # Not resolved: the link is what makes it that environment's.


def main() -> int:
    parser = argparse.ArgumentParser(prog="python benchmarks/peer", description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="holds wikipedia-events.jsonl and wikipedia-questions.jsonl")
    parser.add_argument("--byline", type=interpreter, required=True, help="a Python with byline alone")
    parser.add_argument("--peer", type=interpreter, required=True, help="a Python with gpt-researcher")
    parser.add_argument("--rounds", type=int, default=15, help="each has other pages (default: 15)")
    parser.add_argument("--seed", type=int, default=0, help="that of the first round (default: 0)")
    asked = parser.parse_args()

    size = compared(
        "Size", [installed_mib(asked.peer)], [installed_mib(asked.byline)], "{:,.0f} MiB", MOST_SIZE
    )
    met = [report("Installed", [size])]
    for language, name in {"en": "English", "ja": "Japanese"}.items():
        met.append(report(name, list(rows_of_language(language, asked))))
    print(f"\nLoad average over five minutes: {os.getloadavg()[1]:.1f}, on {os.cpu_count()} cores.")
    return 0 if all(met) else 1


sys.exit(main())
