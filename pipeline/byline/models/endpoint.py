"""One model at one provider, and one try at a call."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.callbacks import Callbacks
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, HumanMessage, SystemMessage

from byline.job import Turn
from byline.models.prices import Price
from byline.models.reply import Reply, category_of, stop_of, tokens_of


@dataclass(frozen=True)
class Request:
    """`max_tokens` is for the text. An endpoint adds what its model needs for thinking."""

    system: str
    turns: Sequence[Turn]
    max_tokens: int
    stops: Sequence[str] = ()
    callbacks: Callbacks = None
    cache: bool = True


@dataclass(frozen=True)
class Endpoint:
    """`options` gives the keywords of a call that are particular to the provider."""

    name: str
    chat: BaseChatModel
    price: Price
    options: Callable[[Request], dict[str, Any]] = lambda request: {}

    def call(self, request: Request, hear: Callable[[str], None]) -> Reply:
        messages: list[BaseMessage] = [SystemMessage(request.system)]
        messages += [
            (HumanMessage if turn.role == "user" else AIMessage)(turn.text) for turn in request.turns
        ]
        started = time.monotonic()
        chunks = []
        stops = list(request.stops) or None
        for chunk in self.chat.stream(
            messages, {"callbacks": request.callbacks}, stop=stops, **self.options(request)
        ):
            chunks.append(chunk)
            hear(str(chunk.text))
        # A model that cannot stream gives one whole message.
        whole = chunks[0] if len(chunks) == 1 else AIMessageChunk(content="") + chunks
        tokens, about = tokens_of(whole), whole.response_metadata
        return Reply(
            # A stream can split an emoji into halves that no file will take.
            str(whole.text).encode("utf-16", "surrogatepass").decode("utf-16", "replace"),
            stop_of(about),
            replace(tokens, cost_usd=self.price(tokens)),
            self.name,
            round(time.monotonic() - started, 3),
            category_of(about),
        )
