"""Progress on standard error: live on a terminal, and plain lines when piped."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from byline.cli.output import complain, is_terminal
from byline.events import Event, Listener
from byline.progress import line_for
from byline.text.lines import one_line

_STYLES = {"warning": "yellow", "wait": "yellow", "page": "dim", "thought": "italic", "job": "dim"}
_DOING = {"search": "reading", "writing": "writing", "check": "checking", "revise": "revising"}


@contextmanager
def watching() -> Iterator[Listener]:
    if not is_terminal(sys.stderr):
        yield _plainly
        return
    from rich.console import Console
    from rich.text import Text

    console, written = Console(stderr=True, highlight=False), [""]

    def lively(event: Event) -> None:
        if line := line_for(event):
            console.print(Text(line, _STYLES.get(event.kind, "")))
        written[0] = (written[0] + event.text)[-200:] if event.kind == "text" else ""
        tail = one_line(written[0])[-max(10, console.width // 2 - 10) :]
        status.update(Text(f"writing  {tail}" if tail else _DOING.get(event.kind, "working"), "dim"))

    with console.status(Text("starting", "dim")) as status:
        yield lively


def _plainly(event: Event) -> None:
    if line := line_for(event):
        complain(line)
