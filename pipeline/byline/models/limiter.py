"""Finds how many calls at once the account allows, and stays near that."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ROUNDS_BEFORE_PROBING = 3


class Limiter:
    """No limit until a call is throttled. Then as many as were under way, and now and then one more."""

    def __init__(self) -> None:
        self._limit = math.inf
        self._running = 0
        self._changed = threading.Condition()

    @contextmanager
    def slot(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: self._running + 1 <= self._limit)
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def succeeded(self) -> None:
        with self._changed:
            self._limit += 1 / (_ROUNDS_BEFORE_PROBING * self._limit)

    def throttled(self) -> None:
        """To be called from within the slot."""
        with self._changed:
            self._limit = max(1, min(self._limit, self._running - 1))
