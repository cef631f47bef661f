"""From LangChain's messages to the turns of a conversation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages
from langchain_core.prompt_values import PromptValue

from byline.errors import UsageError
from byline.job import Turn
from byline.prompting import as_text


class History(Protocol):
    """As much of LangChain's BaseChatMessageHistory as is needed. That class is deprecated."""

    @property
    def messages(self) -> Sequence[BaseMessage]: ...

    def add_messages(self, messages: Sequence[BaseMessage]) -> None: ...


@dataclass(frozen=True)
class Asking:
    """`messages` ends with the question; `turns` stops short of it."""

    question: str
    messages: Sequence[BaseMessage]
    turns: Sequence[Turn]
    instructions: Sequence[str]


def asking(input: LanguageModelInput, earlier: Sequence[BaseMessage]) -> Asking:
    given = [HumanMessage(input)] if isinstance(input, str) else input
    messages = convert_to_messages(given) if isinstance(given, Sequence | PromptValue) else []
    if not (messages and messages[-1].type == "human" and messages[-1].text.strip()):
        raise UsageError("The agent was asked nothing. Give text, or messages that end with the user's.")
    messages = [*earlier, *messages]
    spoken = [each for each in messages if each.type in ("human", "ai") and each.text.strip()]
    turns = [_turn(message) for message in spoken[:-1]]
    if turns and turns[0].role == "assistant":
        turns.insert(0, Turn("user", "…"))  # Bedrock lets no model speak first.
    instructions = [str(each.text) for each in messages if each.type == "system"]
    return Asking(str(spoken[-1].text), spoken, turns, instructions)


def _turn(message: BaseMessage) -> Turn:
    if message.type == "human":
        return Turn("user", as_text(message.text))
    # A model that saw its earlier answers bare would leave the tags out again.
    return Turn("assistant", f"<Final Answer>{message.text}</Final Answer>")
