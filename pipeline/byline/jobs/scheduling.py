"""Whether to start another article: one rule for the budget and one for stopping, wherever jobs run."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from byline.article import Article, Problem, Usage
from byline.errors import OverBudget, error_kind

OUTAGES_TO_STOP = 3  # One or two articles can meet an outage by bad luck.
_COUNTING = threading.Lock()  # An article makes several calls at once.


def reason_to_stop(recent: Sequence[Sequence[Problem]]) -> str:
    """Why the next articles would fail too, given the problems of each recent one. Empty if they may not."""
    for problems in recent:
        for problem in problems:
            if error_kind(problem.kind).stops_batch:
                return problem.message
    each = (next((p for p in problems if error_kind(p.kind).is_outage), None) for problems in recent)
    outages = list(filter(None, each))
    return outages[-1].message if len(outages) >= max(OUTAGES_TO_STOP, len(recent) / 2) else ""


@dataclass(eq=False)
class Reservation:
    """One running article's part of a budget. `limit` is the most that the article may cost."""

    limit: float
    paid: float = 0
    article_cost: float | None = None

    def spend(self, usage: Usage) -> None:
        """For `RunControl.spent`."""
        with _COUNTING:
            self.paid += usage.cost_usd or 0

    def finish(self, article: Article) -> None:
        """Its whole cost, with what earlier runs paid, is the estimate for later articles."""
        self.article_cost = article.usage.cost_usd if article.body else None


class BatchBudget:
    """`--budget`: starts an article only if the money left is likely to finish it and those running.

    Each is estimated at the highest cost of any article so far. Until one has been written, each is
    estimated at its own limit, and one may always start. Safe to share among threads.
    """

    def __init__(self, dollars: float | None, spent: float = 0, highest_cost: float | None = None) -> None:
        self._dollars, self._spent, self._highest_cost = dollars, spent, highest_cost
        self._running: list[Reservation] = []
        self._changed = threading.Condition()

    @property
    def refusal(self) -> str:
        return f"Another article might pass the budget of ${self._dollars:g}."

    def how_many_fit(self, limits: Iterable[float]) -> int:
        """How many of these articles, each given by its limit on cost, could start now, in order."""
        with self._changed:
            expected = self._spent + sum(max(each.paid, self._estimate(each.limit)) for each in self._running)
            count = 0
            for limit in limits:
                is_first = self._highest_cost is None and not self._running and not count
                cost = self._estimate(limit)
                if self._dollars is not None and (
                    expected >= self._dollars if is_first else expected + cost > self._dollars
                ):
                    break
                expected, count = expected + cost, count + 1
            return count

    @contextmanager
    def reserve(self, limit: float) -> Iterator[Reservation]:
        """Waits while running articles may yet leave enough, and otherwise raises OverBudget."""
        reservation = Reservation(limit)
        with self._changed:
            while not self.how_many_fit([limit]):
                if not self._running:
                    raise OverBudget(self.refusal)
                self._changed.wait()
            self._running.append(reservation)
        try:
            yield reservation
        finally:
            with self._changed:
                self._running.remove(reservation)
                self._spent += reservation.paid
                if reservation.article_cost is not None:
                    self._highest_cost = max(self._highest_cost or 0, reservation.article_cost)
                self._changed.notify_all()

    def _estimate(self, limit: float) -> float:
        return limit if self._highest_cost is None else self._highest_cost
