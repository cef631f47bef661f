"""Live progress in a notebook's cell."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from byline.events import Event, Listener, ignore
from byline.progress import line_for
from byline.text.lines import printable

_TAIL = 300  # Characters of the article as it is written.
_REDRAW_AFTER = 0.1  # Seconds.


@contextmanager
def progress_in_notebook() -> Iterator[Listener]:
    """Anywhere else, a library keeps quiet."""
    ipython: Any = sys.modules.get("IPython")
    if not hasattr(ipython and ipython.get_ipython(), "kernel"):
        yield ignore
        return
    log = _OUTPUT.enter(ipython.display.DisplayHandle())
    try:
        yield partial(_OUTPUT.record, log)
    finally:
        _OUTPUT.leave(log)


@dataclass(eq=False)
class _Log:
    lines: list[str] = field(default_factory=list)
    text: str = ""

    @property
    def in_brief(self) -> str:
        """The first line names the job."""
        return "  ".join(self.lines[:1] + self.lines[1:][-1:])


class _SharedOutput:
    """One output for the jobs that run at once: a lone job's whole log, or a line for each of a batch's.

    It is plain text, so that nothing from a page or a model is ever markup.
    """

    def __init__(self) -> None:
        self._output: Any = None
        self._running: list[_Log] = []
        self._warnings: list[str] = []
        self._begun, self._drawn = 0, 0.0
        self._lock = threading.Lock()

    def enter(self, spare_output: Any) -> _Log:
        with self._lock:
            if not self._running:
                self._output, self._warnings, self._begun = spare_output, [], 0
                self._output.display({"text/plain": "starting"}, raw=True)
            self._running.append(log := _Log())
            self._begun += 1
            return log

    def record(self, log: _Log, event: Event) -> None:
        with self._lock:
            if log not in self._running:
                return  # A page that was still on its way when the job ended.
            if line := line_for(event):
                log.lines.append(line)
                self._warnings += [line] * (event.kind == "warning")
            if event.kind == "withdraw":
                log.text = ""
            elif event.kind == "text":
                log.text = (log.text + printable(event.text))[-_TAIL:]
            if event.kind != "text" or time.monotonic() - self._drawn >= _REDRAW_AFTER:
                self._draw(log)

    def leave(self, log: _Log) -> None:
        with self._lock:
            self._running.remove(log)
            log.text = ""
            self._draw(log)

    def _draw(self, latest: _Log) -> None:
        lines = [*latest.lines, latest.text]
        if self._begun > 1:
            ended = f"{self._begun - len(self._running)} of the {self._begun} jobs begun have ended"
            lines = [*dict.fromkeys(self._warnings), ended, *(log.in_brief for log in self._running)]
        self._drawn = time.monotonic()
        self._output.update({"text/plain": "\n".join(lines).rstrip() or "starting"}, raw=True)


_OUTPUT = _SharedOutput()
