"""One run of an agent, as its caller sees it: what it reports, what it spends, and when it must stop."""

import asyncio
import inspect
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from langchain_core.messages import BaseMessage

from byline.agent.answer_stream import AnswerStream
from byline.agent.result import AgentResult, Guardrail, GuardrailError, Stage, Update, as_words
from byline.article import Step, Usage
from byline.errors import Halt
from byline.events import Event
from byline.threads import spawn

T = TypeVar("T")

_UNDER_WAY: ContextVar["AgentRun | None"] = ContextVar("run", default=None)


class AgentRun:
    """A run that starts within another's tool adds to that one's usage, and stops when it does."""

    def __init__(
        self,
        context: Any,
        messages: Sequence[BaseMessage],
        on_update: Callable[[Update], None],
        stop: threading.Event,
        loop: asyncio.AbstractEventLoop | None,
        is_live: bool,
    ) -> None:
        self.context, self.messages = context, messages
        self._tool_is_abandoned = threading.Event()
        self._on_update, self._is_live = on_update, is_live
        self._outer = outer = self.under_way()
        self._stops: list[threading.Event] = (
            [stop, *outer._stops, outer._tool_is_abandoned] if outer else [stop]
        )
        self._loop = loop
        self._steps: list[Step] = []
        self._spent: list[Usage] = []
        self._answer = AnswerStream(on_update)

    @staticmethod
    def under_way() -> "AgentRun | None":
        return _UNDER_WAY.get()

    @contextmanager
    def as_outer(self) -> Iterator[None]:
        token = _UNDER_WAY.set(self)
        try:
            yield
        finally:
            _UNDER_WAY.reset(token)

    def unless_stopped(self, value: T) -> T:
        if any(stop.is_set() for stop in self._stops):
            raise Halt
        return value

    def abandon_tool(self) -> None:
        """Its thread cannot be stopped, but an agent that it runs can."""
        self._tool_is_abandoned.set()
        self._tool_is_abandoned = threading.Event()

    def resolved(self, value: Any) -> Any:
        """Awaited if need be, on the caller's event loop if there is one: clients are bound to theirs."""
        if not inspect.iscoroutine(value):
            return value
        if self._loop:
            return asyncio.run_coroutine_threadsafe(value, self._loop).result()
        return spawn(lambda: asyncio.run(value)).result()

    def guard(self, stage: Stage, guardrails: Sequence[Guardrail], value: object) -> None:
        for guardrail in guardrails:
            if objection := self.resolved(guardrail(value)):
                raise GuardrailError(stage, str(objection))

    def spend(self, usage: Usage) -> None:
        self._spent.append(usage)
        if self._outer:
            self._outer.spend(usage)

    def on_event(self, event: Event) -> None:
        self.unless_stopped(event)
        if event.kind == "ask":
            self._answer(event)
            self._on_update(event)
        elif event.kind != "token" or self._is_live:
            self._answer(event)

    def took(self, step: Step) -> None:
        self._steps.append(step)
        self._on_update(step)

    def result(self, output: object) -> AgentResult:
        self._answer.finish(as_words(self.unless_stopped(output)))
        return AgentResult(output, tuple(self._steps), sum(self._spent, Usage()))
