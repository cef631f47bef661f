"""Spacing out requests to someone else's server."""

import threading
import time


class Pace:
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
