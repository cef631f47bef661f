"""The one retry loop: around the whole call, since a stream can break at any point."""

import random
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from dataclasses import dataclass, field

from langchain_core.callbacks import Callbacks

from byline.article import Usage
from byline.errors import BylineError, Halt, JobError
from byline.events import Event, Listener, ignore
from byline.job import Turn
from byline.models.endpoint import Endpoint, Request
from byline.models.errors import explained
from byline.models.limiter import Limiter
from byline.models.reply import Reply
from byline.threads import spawn

# Seconds between tries, each shortened by up to half at random. Throttling outlasts a per-minute quota.
_PAUSES = {"throttled": (0.5, 1, 2, 4, 8, 16, 30, 30, 30, 30), "outage": (0.25, 0.5, 1, 2, 4, 8, 16)}


@dataclass
class Caller:
    """A run, as its model calls see it. `time_left` is asked before each try, and may raise Halt."""

    listener: Listener = ignore
    time_left: Callable[[], float] = lambda: 600
    spent: Callable[[Usage], None] = lambda usage: None
    waited: float = 0
    given_up_on: set[str] = field(default_factory=set)


class Model:
    """A model and its fallback. Many runs may share one."""

    def __init__(self, endpoints: Sequence[Endpoint], limiter: Limiter) -> None:
        self.name = endpoints[0].name
        self._endpoints = endpoints
        self._limiter = limiter

    @property
    def unpriced(self) -> list[str]:
        return [each.name for each in self._endpoints if each.price(Usage(1, 1, 1)) is None]

    def ask(
        self,
        system: str,
        turns: Sequence[Turn],
        *,
        max_tokens: int,
        stops: Sequence[str] = (),
        caller: Caller | None = None,
        callbacks: Callbacks = None,
        cache: bool = True,
    ) -> Reply:
        request, caller = Request(system, turns, max_tokens, stops, callbacks, cache), caller or Caller()
        *preferred, last = self._endpoints
        # A run stays with its fallback, whose cache now holds the conversation.
        for endpoint in (each for each in preferred if each.name not in caller.given_up_on):
            try:
                return self._persist(endpoint, request, caller)
            except JobError as error:
                if error.kind not in _PAUSES:
                    raise
                caller.given_up_on.add(endpoint.name)
                caller.listener(
                    Event("warning", f"{endpoint.name}: {error.kind}. Going on with {last.name}.")
                )
        return self._persist(last, request, caller)

    def _persist(self, endpoint: Endpoint, request: Request, caller: Caller) -> Reply:
        pauses = {kind: iter(seconds) for kind, seconds in _PAUSES.items()}
        while True:
            try:
                return self._try(endpoint, request, caller)
            except JobError as error:
                pause = next(pauses.get(error.kind, iter(())), None)
                if pause is None:
                    raise
                pause = min(pause * random.uniform(0.5, 1), max(caller.time_left(), 0))
                caller.listener(Event("wait", f"{endpoint.name}: {error.kind}; again in {pause:.1f} s"))
                time.sleep(pause)
                caller.waited += pause

    def _try(self, endpoint: Endpoint, request: Request, caller: Caller) -> Reply:
        queued = time.monotonic()
        with self._limiter.slot():
            caller.waited += time.monotonic() - queued
            try:
                reply = _in_time(endpoint, request, caller)
            except BylineError:
                raise
            except Exception as error:
                fault = explained(error, endpoint.name)
                if fault.kind == "throttled":
                    self._limiter.throttled()
                raise fault from error
            self._limiter.succeeded()
            caller.spent(reply.usage)
            return reply


def _in_time(endpoint: Endpoint, request: Request, caller: Caller) -> Reply:
    """On a thread of its own, because a stream that trickles trips no socket's timeout."""
    abandoned = threading.Event()

    def hear(text: str) -> None:
        if abandoned.is_set():
            raise Halt
        if text:
            caller.listener(Event("token", text))

    if (seconds := caller.time_left()) > 0:
        caller.listener(Event("ask", endpoint.name))
        call = spawn(lambda: endpoint.call(request, hear))
        try:
            if wait([call], seconds).done:
                return call.result()
        finally:
            abandoned.set()
        caller.time_left()  # Halts instead, if it was the worker's time that ran out and not the job's.
    raise JobError(f"{endpoint.name} did not finish in time. Raise --timeout, or lower --effort.", "timeout")
