"""Listing 20,000 jobs on disk: `byline list` as a process, and the app's first and later pages.

python benchmarks/listing.py [ANOTHER_BYLINE_COMMAND]
"""

import resource
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from byline.article import Problem, Usage
from byline.job import Job
from byline.store.records import Record, encode, record_name

JOBS = 20_000


def fill(store: Path) -> None:
    (store / "jobs").mkdir(parents=True)
    doubt = Problem("unsupported", "The boat seats 240 passengers [2]. Source 2 gives 140, not 240.")
    for number in range(JOBS):
        day = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=number)
        job = Job(
            id=f"{number:012x}",
            topic=f"The harbour's trade in week {number}",
            options={"length": "800w", "beat": f"beat {number % 7}"},
            scope=f"batch/week-{number // 1000}",
            created=day,
            updated=day,
            today=day.date(),
            status="ready" if number % 5 else "review",
            title=f"Trade through the harbour rises in week {number}",
            problems=() if number % 5 else (doubt, doubt),
            usage=Usage(4, 9000, 900, 4000, 2000, 0.05),
            versions=1,
        )
        (store / record_name(job.id)).write_bytes(encode(Record(job, {1: "version-1-0123456789abcdef.json"})))


def seconds_of(command: list[str]) -> float:
    """CPU time, the least of three runs."""
    runs = []
    for _ in range(3):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        lines = subprocess.run(command, check=True, capture_output=True).stdout.count(b"\n")
        assert lines == JOBS, lines
        runs.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(runs)


def main() -> None:
    with tempfile.TemporaryDirectory() as store:
        fill(Path(store))
        for command in ([sys.executable, "-m", "byline"], *([other] for other in sys.argv[1:])):
            print(f"{seconds_of([*command, 'list', '--store', store]):6.2f} s  {' '.join(command)} list")


if __name__ == "__main__":
    main()
