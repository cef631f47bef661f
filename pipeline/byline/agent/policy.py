"""What the loop leaves to its user: how actions run, what they report, and when a reply will do."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from byline.agent.parser import Action, Parsed

T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Finish(Generic[T_co]):
    result: T_co


@dataclass(frozen=True)
class SendBack:
    message: str


@dataclass(frozen=True)
class ActionResult:
    """What an action gave. A tool's exception is a result like any other."""

    action: Action
    result: object


class Policy(Protocol[T_co]):
    def before_reply(self) -> str:
        """Words to add to the coming message, such as that a limit is near. Raises to end the run."""

    def decide(self, reply: Parsed) -> Sequence[Action] | SendBack | Finish[T_co]: ...

    def start(self, action: Action, run: Callable[[], object]) -> Future[object]:
        """Call `run` now, on another thread, or not at all."""

    def observe(self, outcomes: Sequence[ActionResult]) -> str | Finish[T_co]:
        """The message that tells the model what its actions gave."""
