"""The judge of a check that stands alone. Nothing else spends there, so `--max-cost` is kept call by call."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from byline.control import RunControl
from byline.errors import JobError
from byline.job import Turn, Version
from byline.jobs.resources import Resources
from byline.messages import message
from byline.models import Model
from byline.models.reply import Reply
from byline.settings import Settings
from byline.store.journal import Journal
from byline.writing.judging import judge_on
from byline.writing.limits import limits_for
from byline.writing.spending import Spending


class CheckJudge:
    """`calls` grows as `judge` is asked."""

    def __init__(
        self,
        version: Version,
        settings: Settings,
        resources: Resources,
        control: RunControl,
        journal: Journal,
    ) -> None:
        assert version.brief
        brief = version.brief
        try:
            model = resources.judge(settings, brief)
        except JobError as error:
            cause = str(error).partition(" To try byline")[0]
            raise JobError(f"{cause} To check with no model, add `--check rules`.", error.kind) from error
        assert model
        self._limited = None
        if settings.max_cost:
            saved = resources.store(settings).entries(version.article.id) if len(journal) else {}
            paid = sum(
                each["usage"]["cost_usd"] or 0 for key, each in saved.items() if key.startswith("judge/")
            )
            model = self._limited = _CostLimited(model, settings.max_cost, paid, brief.language)
        # A long draft gets the time that it would have had to be written in.
        limits = limits_for(settings, replace(brief.length, target=version.article.length.actual))
        spending = Spending(limits, journal, control, control.listener)
        self.model, self.calls = model.name, spending.trace
        self.judge = judge_on(model, spending.judge, resources.templates(settings, brief.language))

    @property
    def is_over_limit(self) -> bool:
        return bool(self._limited and self._limited.has_refused)


class _CostLimited(Model):
    """Starts no call once the limit is spent. A saved reply never comes here, so it is free to replay.

    A call under way is estimated at the highest cost so far, so the first runs alone.
    """

    def __init__(self, model: Model, dollars: float, paid: float, language: str) -> None:
        self.name, self.has_refused = model.name, False
        self._model, self._dollars, self._paid, self._language = model, dollars, paid, language
        self._running, self._highest = 0, 0.0
        self._changed = threading.Condition()

    def ask(self, system: str, turns: Sequence[Turn], **options: Any) -> Reply:
        with self._changed:
            self._changed.wait_for(self._may_decide)
            if self._paid >= self._dollars:
                self.has_refused = True
                raise JobError(message("cost_limit", self._language, dollars=f"{self._dollars:g}"), "budget")
            self._running += 1
        cost = 0.0
        try:
            reply = self._model.ask(system, turns, **options)
            cost = reply.usage.cost_usd or 0
            return reply
        finally:
            with self._changed:
                self._running, self._paid = self._running - 1, self._paid + cost
                self._highest = max(self._highest, cost)
                self._changed.notify_all()

    def _may_decide(self) -> bool:
        fits = self._highest > 0 and self._paid + (self._running + 1) * self._highest <= self._dollars
        return fits or not self._running
