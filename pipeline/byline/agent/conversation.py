"""The conversation. It only grows, so that each call reads the last one's cache."""

from collections.abc import Sequence

from langchain_core.callbacks import Callbacks

from byline.agent.parser import Parsed, ends_in_closing_tag, parse
from byline.errors import JobError
from byline.job import Turn
from byline.models import Meter, Model

STOP = "<Observation"
_MOST_DOUBLINGS = 2


class Conversation:
    """`also_stop_at` holds stop sequences besides the protocol's own.

    The first `shared` characters of its first message open other conversations too.
    """

    def __init__(
        self,
        model: Model,
        meter: Meter,
        system: str,
        max_tokens: int,
        turns: Sequence[Turn] = (),
        shared: int = 0,
    ) -> None:
        self.turns = list(turns)
        self.also_stop_at: Sequence[str] = ()
        self.answered_by = model.name
        self._model, self._meter, self._system, self._max_tokens = model, meter, system, max_tokens
        self._may_stop, self._shared = True, shared

    def say(self, message: str, callbacks: Callbacks = None) -> Parsed:
        """The reply, whole: one that was cut short is asked for again, and never enters the conversation."""
        turns = [*self.turns, Turn("user", message, 0 if self.turns else self._shared)]
        may_stop, doublings = self._may_stop, 0
        while True:
            reply = self._meter.ask(
                self._model,
                self._system,
                turns,
                max_tokens=self._max_tokens,
                stops=[STOP] if may_stop else [],
                also_stop_at=self.also_stop_at,
                callbacks=callbacks,
            )
            parsed = parse(reply.text)
            is_whole = parsed.actions or ends_in_closing_tag(reply.text)
            if reply.stop == "cut" and doublings < _MOST_DOUBLINGS:
                self._max_tokens, doublings = self._max_tokens * 2, doublings + 1
            elif reply.stop == "cut":
                raise JobError(
                    f"{reply.model} was cut off at the token limit {doublings + 1} times, though it was "
                    "doubled each time. Lower --length or --effort, or choose another model.",
                    "cut",
                )
            elif reply.stop == "stop_sequence" and may_stop and not is_whole:
                may_stop = False
            else:
                break
        # Not every provider says when a stop sequence fired, so an answer left open may have met one.
        self._may_stop = bool(is_whole or not parsed.answer)
        self.turns = [*turns, Turn("assistant", parsed.text.strip() or "…")]  # A blank turn is refused.
        self.answered_by = reply.model
        return parsed
