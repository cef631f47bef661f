"""What the scripted Bedrock is asked, and what it can be told to do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Asked:
    """One request. `body` is its JSON."""

    model: str
    body: dict[str, Any]

    @property
    def system(self) -> str:
        return _text(self.body.get("system", []))

    @property
    def turns(self) -> list[str]:
        return [_text(message["content"]) for message in self.body["messages"]]

    @property
    def message(self) -> str:
        return self.turns[-1]

    @property
    def stops(self) -> list[str]:
        return list(self.body.get("inferenceConfig", {}).get("stopSequences", []))


@dataclass(frozen=True)
class Say:
    """A reply, after an empty block of reasoning. `category` is that of a refusal."""

    text: str = ""
    stop_reason: str = "end_turn"
    delay: float = 0
    category: str = ""


@dataclass(frozen=True)
class Refuse:
    """An HTTP error, by its name in Bedrock's API."""

    code: str = "ThrottlingException"
    message: str = "Too many requests, please wait before trying again."


@dataclass(frozen=True)
class Break:
    """A stream that gives `text` and then fails. A stall lasts until the client hangs up."""

    how: Literal["throttlingException", "internalServerException", "cut", "stall", "corrupt", "unfinished"]
    text: str = "<Thought>Half a"


Act = str | Say | Refuse | Break
Cue = Act | Callable[[Asked], Act]


def _text(blocks: list[dict[str, Any]]) -> str:
    return "".join(block.get("text", "") for block in blocks)
