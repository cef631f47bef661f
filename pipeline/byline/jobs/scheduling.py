"""`--budget`: starts an article only if the money left is likely to finish it."""

import threading

from byline.article import Usage


class BatchBudget:
    """Each article under way is expected to cost as much as the dearest so far.

    Until one has been written nothing is known, so each is expected to cost its own limit.
    """

    def __init__(self, budget: float | None) -> None:
        self._budget = budget
        self._spent = self._settled = 0.0
        self._dearest: float | None = None
        self._under_way = 0
        self._changed = threading.Condition()

    def admit(self, most: float) -> bool:
        """Waits while articles under way may yet leave room. `most` is this article's limit on cost."""
        with self._changed:
            while self._budget is not None:
                each = most if self._dearest is None else self._dearest
                expected = max(self._spent, self._settled + self._under_way * each) + each
                is_first = self._dearest is None and not self._under_way and self._spent < self._budget
                if expected <= self._budget or is_first:
                    break
                if not self._under_way:
                    return False
                self._changed.wait()
            self._under_way += 1
            return True

    def spend(self, usage: Usage) -> None:
        with self._changed:
            self._spent += usage.cost_usd or 0

    def settle(self, bought: float, whole_cost: float | None) -> None:
        """`bought` is this run's part of the cost. `whole_cost` is None unless an article came of it."""
        with self._changed:
            self._under_way -= 1
            self._settled += bought
            if whole_cost is not None:
                self._dearest = max(self._dearest or 0, whole_cost)
            self._changed.notify_all()
