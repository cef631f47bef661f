"""Spacing out requests to someone else's server."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_HOSTS_TOLD_APART = 1024


class RateLimiter:
    """After a first `burst`, one turn every `interval` seconds, across all threads."""

    def __init__(self, interval: float, burst: int = 1) -> None:
        self._interval = interval
        self._credit = interval * (burst - 1)
        self._next = float("-inf")
        self._lock = threading.Lock()

    def wait(self) -> None:
        with self._lock:
            now = time.monotonic()
            turn = max(self._next, now - self._credit)
            self._next = turn + self._interval
        if turn > now:
            time.sleep(turn - now)


class HostLimiter:
    """Limits the requests to each host. One search's pages go out at once, and a batch's wait."""

    def __init__(self, interval: float, at_once: int) -> None:
        self._interval = interval
        self._at_once = at_once
        self._queues: dict[int, tuple[threading.Semaphore, RateLimiter]] = {}

    @contextmanager
    def slot(self, host: str) -> Iterator[None]:
        # Now and then two hosts share a queue, which is only more polite, and a long batch does not grow.
        fresh = threading.Semaphore(self._at_once), RateLimiter(self._interval, burst=self._at_once)
        connections, limiter = self._queues.setdefault(hash(host) % _HOSTS_TOLD_APART, fresh)
        with connections:
            limiter.wait()
            yield
