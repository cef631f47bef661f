"""A run's model calls: each passes through the journal, and is counted."""

import hashlib
import json
from collections.abc import Sequence

from langchain_core.callbacks import Callbacks

from byline.article import Usage
from byline.job import Call, Turn
from byline.models.errors import refuse_if_stopped
from byline.models.model import Caller, Model
from byline.models.reply import Reply
from byline.store.journal import Journal


class Meter:
    def __init__(self, journal: Journal, caller: Caller, trace: list[Call] | None = None) -> None:
        self.caller = caller
        self.trace = [] if trace is None else trace
        self._journal = journal
        self._counted: set[str] = set()

    @property
    def usage(self) -> Usage:
        return sum((call.usage for call in self.trace if call.usage), Usage())

    def ask(
        self,
        model: Model,
        system: str,
        turns: Sequence[Turn],
        *,
        max_tokens: int,
        stops: Sequence[str] = (),
        also_stop_at: Sequence[str] = (),
        purpose: str = "reply",
        callbacks: Callbacks = None,
        cache: bool = True,
    ) -> Reply:
        # Keyed by all that was asked, so that a saved reply can never answer another question.
        # A pause is left out: it changes where a reply ends, and not what it says.
        asked = json.dumps([system, [turn.text for turn in turns], max_tokens, stops])
        key = f"{purpose}/{len(turns)}/{hashlib.sha256(asked.encode()).hexdigest()[:16]}"
        reply = self._journal.once(
            key,
            Reply,
            lambda: model.ask(
                system,
                turns,
                max_tokens=max_tokens,
                stops=[*stops, *also_stop_at],
                caller=self.caller,
                callbacks=callbacks,
                cache=cache,
            ),
        )
        if key not in self._counted:
            self._counted.add(key)
            self.trace.append(Call(purpose, reply.model, reply.seconds, reply.usage))
        refuse_if_stopped(reply)
        return reply
