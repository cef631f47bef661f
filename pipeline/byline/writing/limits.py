"""An article's limits of steps, dollars and seconds."""

import time
from dataclasses import replace

from byline.brief import Length
from byline.control import RunControl
from byline.events import Listener
from byline.models import Caller, Meter
from byline.settings import Settings
from byline.store.journal import Journal

_RESEARCH_SHARE = 0.6  # The rest is for writing and checking.
_ORDINARY_TOKENS = 3000
_DAY = 86_400


def seconds_for(settings: Settings, length: Length) -> float:
    return settings.timeout or 600 * max(1, length.tokens / _ORDINARY_TOKENS)


def dollars_for(settings: Settings, length: Length) -> float:
    return settings.max_cost or max(1, length.tokens / _ORDINARY_TOKENS)


class Budget:
    """Holds the meters of the writer and the judge, which keep one trace."""

    def __init__(
        self, settings: Settings, length: Length, journal: Journal, worker: RunControl, listener: Listener
    ) -> None:
        self.steps = 0
        self._most_steps = settings.max_steps
        self._seconds, self._dollars = seconds_for(settings, length), dollars_for(settings, length)
        self._journal, self._worker = journal, worker
        self._started = time.monotonic()
        self.meter = Meter(journal, Caller(listener, self._time_left, worker.spent))
        # The judge's words are not the article's, so they are kept from the listener that streams it.
        quiet = replace(
            self.meter.caller, listener=lambda e: None if e.kind in ("ask", "token") else listener(e)
        )
        self.judge_meter = Meter(journal, quiet, self.meter.trace)

    def ends_research(self, turn: int) -> str | None:
        """The flag whose limit is near, if any is."""
        if self.steps >= self._most_steps:
            return "--max-steps"
        return self._reached(_RESEARCH_SHARE, f"research/{turn}") if self.steps else None

    def ends_repair(self, turn: int) -> str | None:
        return self._reached(1, f"repair/{turn}")

    def _reached(self, share: float, moment: str) -> str | None:
        known_cost = sum(call.usage.cost_usd or 0 for call in self.meter.trace if call.usage)
        if known_cost >= share * self._dollars:
            return "--max-cost"
        # A replay takes no time, so what the clock said is an entry like any other.
        is_late = self._journal.once(f"clock/{moment}", bool, lambda: self._elapsed >= share * self._seconds)
        return "--timeout" if is_late else None

    @property
    def _elapsed(self) -> float:
        waited = self.meter.caller.waited + self.judge_meter.caller.waited
        return max(0, time.monotonic() - self._started - waited)

    def _time_left(self) -> float:
        # A reply under way is being paid for, and may be the article. It gets some grace.
        grace = max(15, self._seconds / 4)
        return min(self._seconds + grace - self._elapsed, self._worker.time_left(), _DAY)
