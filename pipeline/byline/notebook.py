"""Live progress in a notebook's cell."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from byline.events import Event, Listener, ignore
from byline.progress import line_for

_TAIL = 300  # Characters of the article as it is written.
_REDRAW_AFTER = 0.1  # Seconds.


@contextmanager
def progress_in_notebook() -> Iterator[Listener]:
    """Anywhere else, a library keeps quiet."""
    ipython: Any = sys.modules.get("IPython")
    if not hasattr(ipython and ipython.get_ipython(), "kernel"):
        yield ignore
        return
    cell = _Cell(ipython.display.display({"text/plain": "starting"}, raw=True, display_id=True))
    try:
        yield cell.hear
    finally:
        cell.hear(Event("withdraw"))


class _Cell:
    """Plain text, so that nothing from a page or a model is ever markup."""

    def __init__(self, handle: Any) -> None:
        self._handle = handle
        self._lines: list[str] = []
        self._text, self._drawn = "", 0.0
        self._lock = threading.Lock()

    def hear(self, event: Event) -> None:
        with self._lock:
            self._lines += filter(None, [line_for(event)])
            if event.kind == "withdraw":
                self._text = ""
            elif event.kind == "text":
                self._text = (self._text + event.text)[-_TAIL:]
                if time.monotonic() - self._drawn < _REDRAW_AFTER:
                    return
            self._drawn = time.monotonic()
            self._handle.update({"text/plain": "\n".join([*self._lines, self._text]).rstrip()}, raw=True)
