"""What a job reports while it runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Kind = Literal["ask", "thought", "search", "page", "calculate", "writing", "wait", "warning"]


@dataclass(frozen=True)
class Event:
    kind: Kind
    text: str = ""


Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The listener of a job that nobody watches."""
