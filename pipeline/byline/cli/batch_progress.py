"""A batch's progress: a bar on a terminal, and a line a row when piped."""

import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from rich.text import Text

from byline.article import Usage
from byline.cli.output import complain, is_terminal
from byline.progress import dollars
from byline.text.lines import one_line


class ProgressBar:
    def __init__(self, total: int, progress: Progress | None) -> None:
        self.cost: float | None = 0
        self._total, self._progress = total, progress
        self._task = progress.add_task("", total=total) if progress else None
        self._counts: Counter[str] = Counter()
        self._written, self._started = 0, time.monotonic()
        self._lock = threading.Lock()
        self._redraw()

    def count(self, status: str, about: str, is_reused: bool = False) -> None:
        with self._lock:
            self._counts[status] += 1
            self._written += not is_reused
            self._redraw()
            if not self._progress and not is_reused:
                self.say(f"[{self._totals()}] {status}: {about}")
            elif status == "failed":
                self.say(f"failed: {about}")

    def spend(self, usage: Usage) -> None:
        with self._lock:
            self.cost = (Usage(cost_usd=self.cost) + usage).cost_usd
            self._redraw()

    def say(self, message: str) -> None:
        if self._progress:
            self._progress.console.print(Text(one_line(message)))
        else:
            complain(one_line(message))

    def _redraw(self) -> None:
        if self._progress and self._task is not None:
            self._progress.update(self._task, completed=self._counts.total(), description=self._totals())

    def _totals(self) -> str:
        done, counts = self._counts.total(), self._counts
        # Reused rows take no time, and would flatter the pace.
        seconds = self._written and (time.monotonic() - self._started) / self._written * (self._total - done)
        left = timedelta(seconds=round(seconds)) if self._written else "?"
        return (
            f"{done:,}/{self._total:,} done, {counts['review']:,} review, {counts['failed']:,} failed, "
            f"{dollars(self.cost)}, {left} left"
        )


@contextmanager
def showing_progress(total: int) -> Iterator[ProgressBar]:
    if not is_terminal(sys.stderr):
        yield ProgressBar(total, None)
        return
    with Progress(BarColumn(20), TextColumn("{task.description}"), console=Console(stderr=True)) as progress:
        yield ProgressBar(total, progress)
