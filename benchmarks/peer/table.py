"""What both benchmarks print, and the arguments that they share."""

import argparse
from pathlib import Path
from statistics import median
from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    other: str
    byline: str
    target: str = ""
    is_met: bool = True

    def __str__(self) -> str:
        outcome = self.target and ("met" if self.is_met else "missed")
        return f"| {self.measure} | {self.other} | {self.byline} | {self.target} | {outcome} |"


def compared(measure: str, theirs: list[float], ours: list[float], form: str, most: float) -> Row:
    """The ratio is taken within each round, whose two runs had the same pages and nearly the same load."""
    ratios = [mine / each for mine, each in zip(ours, theirs, strict=True)]
    times = f"{median(ratios):.2f} times" + f", {min(ratios):.2f} to {max(ratios):.2f}" * (len(ratios) > 1)
    other, byline = form.format(median(theirs)), form.format(median(ours))
    return Row(measure, other, f"{byline} ({times})", f"at most {most} times", median(ratios) <= most)


def print_table(heading: str, rows: list[Row], other: str = "gpt-researcher") -> bool:
    """Whether every target is met."""
    print(f"\n| {heading} | {other} | byline | Target | |", "|---" * 5 + "|", *rows, sep="\n", flush=True)
    return all(row.is_met for row in rows)


def arguments(description: str, rounds: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="holds wikipedia-events.jsonl and wikipedia-questions.jsonl")
    parser.add_argument("--byline", type=interpreter, required=True, help="a Python with byline alone")
    parser.add_argument("--peer", type=interpreter, required=True, help="a Python with gpt-researcher")
    parser.add_argument(
        "--rounds", type=int, default=rounds, help="each has other pages (default: %(default)s)"
    )
    parser.add_argument("--seed", type=int, default=0, help="that of the first round (default: 0)")
    return parser


def interpreter(typed: str) -> Path:
    if not Path(typed).is_file():
        raise argparse.ArgumentTypeError(f"{typed} is no file. Give an environment's bin/python.")
    return Path(typed).absolute()  # Not resolved: the link is what makes it that environment's.
