"""How an agent's run ends."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic_core import to_json

from byline.article import Step, Usage
from byline.errors import JobError
from byline.events import Event

Stage = Literal["input", "output", "bedrock"]
Guardrail = Callable[[Any], object]  # Gives its objection, or nothing.


@dataclass(frozen=True)
class AgentResult:
    """`usage` includes that of every agent that a tool ran."""

    output: Any
    steps: tuple[Step, ...]
    usage: Usage


Update = Event | Step | AgentResult


class GuardrailError(JobError):
    def __init__(self, stage: Stage, reason: str) -> None:
        super().__init__(f"The {stage} guardrail stopped the run: {reason}", "guardrail")
        self.stage, self.reason = stage, reason


def as_words(value: object) -> str:
    return value if isinstance(value, str) else to_json(value, fallback=str, bytes_mode="base64").decode()
