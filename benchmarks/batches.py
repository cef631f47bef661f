"""Batches under a quota, at scale, and through faults and kills. `byline batch` runs as its own process.

python benchmarks/batches.py [quota] [scale] [faults]
"""

import csv
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from byline.store import open_store
from byline.testing import Asked, Bedrock, Break, Refuse, Web, plain_reporter
from byline.testing.judge import agreeable_judge
from byline.testing.script import Act

_GOODS = ["timber", "salt", "wool", "barley", "slate", "cider", "rope", "glass"]


@dataclass
class Trial:
    bedrock: Bedrock
    web: Web
    folder: Path

    def start(self, *flags: str) -> subprocess.Popen[bytes]:
        command = [
            sys.executable,
            "-m",
            "byline",
            "batch",
            "briefs.txt",
            "--output",
            "out",
            "--store",
            "store",
        ]
        environment = os.environ | self.bedrock.environment | self.web.environment
        environment.pop("AWS_BEARER_TOKEN_BEDROCK", None)
        return subprocess.Popen(
            [*command, *flags], cwd=self.folder, env=environment, stderr=subprocess.DEVNULL
        )

    def run(self, *flags: str) -> tuple[float, float]:
        """Seconds, and peak megabytes."""
        started = time.monotonic()
        usage = os.wait4(self.start(*flags).pid, 0)[2]
        return time.monotonic() - started, usage.ru_maxrss / 1024

    @property
    def statuses(self) -> dict[str, int]:
        with (self.folder / "out" / "report.csv").open(encoding="utf-8-sig") as report:
            return dict(Counter(row["status"] for row in csv.DictReader(report)))

    @property
    def requests(self) -> int:
        return sum(map(len, (self.bedrock.asked, self.bedrock.judged, self.web.searches, self.web.fetched)))


@contextmanager
def trial(rows: int, bedrock: Bedrock) -> Iterator[Trial]:
    """Each row has two pages of its own, of about 3 KB."""
    with bedrock, Web() as web, tempfile.TemporaryDirectory() as folder:
        topics = [f"trade at pier {row}" for row in range(rows)]
        for row, topic in enumerate(topics):
            web.results(topic, [web.page(f"{row}/{side}", _page(row, side), f"Pier {row}") for side in "ab"])
        Path(folder, "briefs.txt").write_text("\n".join(topics))
        yield Trial(bedrock, web, Path(folder))


def _page(row: int, side: str) -> str:
    draw = random.Random(f"{row}{side}")
    return "\n".join(
        f"Pier {row} handled {draw.randrange(100, 999)} tonnes of {draw.choice(_GOODS)} in week {week}."
        for week in range(1, 53)
    )


def quota(rows: int = 160, at_once: int = 8, latency: float = 1) -> None:
    with trial(rows, Bedrock(otherwise=plain_reporter, latency=latency, quota=at_once)) as run:
        seconds, _ = run.run("--concurrency", "24")
        calls = len(run.bedrock.asked) + len(run.bedrock.judged)
        pace = calls * latency / at_once / seconds
        print(f"quota: {pace:.1%} of its pace; {run.bedrock.throttled} throttled; {run.statuses}")


def scale() -> None:
    for rows in (200, 2000):
        with trial(rows, Bedrock(otherwise=plain_reporter, latency=0.05)) as run:
            seconds, megabytes = run.run()
            print(f"{rows} rows: {seconds / rows * 1000:.0f} ms a row, {megabytes:.0f} MB; {run.statuses}")
            before = run.requests
            seconds, _ = run.run()
            print(f"  again: {run.requests - before} calls, searches and fetches, in {seconds:.1f} s")


def faults(rows: int = 100, kills: int = 5) -> None:
    draw, answered = random.Random(1), Counter[tuple[str, int]]()
    ills: list[Act] = [Refuse(), Break("cut"), Break("stall"), Refuse("ModelTimeoutException", "Slow.")]

    def unreliable(asked: Asked, stage: int, reply: str) -> Act:
        if draw.random() < 0.3:
            return draw.choice(ills)
        answered[re.findall(r"[Pp]ier (\d+)", asked.turns[0])[0], stage] += 1
        return reply

    bedrock = Bedrock(
        otherwise=lambda asked: unreliable(asked, len(asked.turns), plain_reporter(asked)),
        judge=lambda asked: unreliable(asked, 0, agreeable_judge(asked.message)),
        latency=0.2,
    )
    flags = ("--timeout", "30")  # So that a stalled stream is given up after 10 s.
    with trial(rows, bedrock) as run:
        store, in_flight = open_store(run.folder / "store"), 0
        for kill in range(1, kills + 1):
            process = run.start(*flags)
            while len(answered) < 3 * rows * kill / (kills + 1):
                time.sleep(0.01)
            process.kill()
            process.wait()
            in_flight = answered.total() - sum(_calls_saved(store, id) for id in store.ids())
        run.run(*flags)
        versions = Counter(job.versions for job in map(store.job, store.ids()) if job)
        print(f"faults: {run.statuses}; jobs by number of versions {dict(versions)}")
        print(f"  {answered.total() - len(answered)} of {len(answered)} repeated; {in_flight} in flight")


def _calls_saved(store, id: str) -> int:
    job = store.job(id)
    if job and job.versions:
        return job.usage.model_calls
    return sum(key.startswith(("reply/", "judge/")) for key in store.entries(id))


if __name__ == "__main__":
    for name in sys.argv[1:] or ["quota", "scale", "faults"]:
        {"quota": quota, "scale": scale, "faults": faults}[name]()
