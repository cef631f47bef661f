"""Runs a plan's rows side by side on this machine."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager

from byline.article import Article, Usage
from byline.batch.folder import Folder
from byline.batch.plan import Plan, PlannedRow
from byline.batch.progress import BatchProgress
from byline.control import RunControl
from byline.errors import FAILS_EVERY_JOB, BylineError, Halt, JobError, UsageError
from byline.events import Event
from byline.jobs.run import failed_article
from byline.jobs.scheduling import BatchBudget
from byline.jobs.service import Jobs, Result
from byline.settings import Settings
from byline.store import Busy
from byline.threads import spawn
from byline.writing.limits import dollars_for
from byline.writing.resources import Resources

# One row can meet these by bad luck. So many in a row mean that the rest would too.
_OUTAGES, _MOST_IN_A_ROW = ("search", "outage", "throttled", "provider", "store"), 3


class Runner:
    def __init__(self, plan: Plan, settings: Settings, folder: Folder, tally: BatchProgress) -> None:
        self._plan, self._settings, self._folder, self._tally = plan, settings, folder, tally
        self._kit, self._purse = Resources(), BatchBudget(settings.budget)
        self._lock, self._halt = threading.Lock(), threading.Event()
        self._turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._stopped = ""
        self._outages = 0

    def run(self) -> str:
        """Why it stopped early, if it did."""
        entries = iter(self._plan.entries)
        hands = min(self._settings.concurrency, len(self._plan.entries))
        try:
            for hand in [spawn(lambda: self._work(entries)) for _ in range(hands)]:
                hand.result()
        finally:
            self._halt.set()
        return self._stopped and f"Stopped early. {self._stopped} The same command goes on from here."

    def _work(self, entries: Iterator[PlannedRow]) -> None:
        """After a stop it still files the rows that earlier runs finished, so that the report is whole."""
        for entry in entries:
            try:
                with self._turn(entry):
                    self._do(entry)
            except Halt:
                return
            except BaseException:
                self._halt.set()
                raise

    def _turn(self, entry: PlannedRow) -> AbstractContextManager[object]:
        """A beat's rows must each know what the last one covered. Two ids may share one brief's job."""
        with self._lock:
            return self._turns[entry.settings.beat.casefold() or f"topic {entry.brief.topic}"]

    def _do(self, entry: PlannedRow) -> None:
        if self._halt.is_set():
            raise Halt
        try:
            result = Jobs(self._kit).finished(entry.brief.topic, entry.settings, self._plan.scope)
            if not result and self._may_start(entry):
                result = self._write(entry)
        except Busy as error:
            self._folder.leave(entry, str(error))
            self._tally.count("pending", f"row {entry.row.number}: {error}")
            return
        except UsageError:
            raise  # No row can cause one, so it is the call that is wrong.
        except Exception as error:
            result = Result(self._failure(entry, error))
        if result:
            self._file(entry, result)

    def _may_start(self, entry: PlannedRow) -> bool:
        if self._stopped:
            return False
        if not self._purse.admit(dollars_for(entry.settings, entry.brief.length)):
            self._stopped = (
                self._stopped or f"Another article might pass the budget of ${self._settings.budget:g}."
            )
            return False
        return True

    def _write(self, entry: PlannedRow) -> Result:
        bought, whole_cost = [], None

        def spent(usage: Usage) -> None:
            bought.append(usage.cost_usd or 0)
            self._purse.spend(usage)
            self._tally.spend(usage)

        office = Jobs(self._kit, RunControl(listener=self._hear, stop=self._halt, spent=spent))
        try:
            result = office.run(entry.brief.topic, entry.settings, self._plan.scope)
            whole_cost = result.article.usage.cost_usd if result.article.body else None
            # A judge that cannot be reached would leave every row finished, and every one to review.
            unjudged = [each.message for each in result.article.problems if each.kind == "judge"]
            self._note_outage("".join(unjudged))
            return result
        finally:
            self._purse.settle(sum(bought), whole_cost)

    def _failure(self, entry: PlannedRow, error: Exception) -> Article:
        if not isinstance(error, BylineError):
            error = JobError(f"byline met a fault of its own, {error!r}. Please report it.", "bug")
        self._note_outage(str(error) if error.kind in _OUTAGES else "")
        if error.kind in FAILS_EVERY_JOB:
            self._stopped = str(error)
        return error.article or failed_article("", entry.brief, entry.settings, error)

    def _note_outage(self, cause: str) -> None:
        """An empty cause is a row that met none."""
        with self._lock:
            self._outages = self._outages + 1 if cause else 0
            if self._outages >= _MOST_IN_A_ROW:
                self._stopped = cause

    def _file(self, entry: PlannedRow, result: Result) -> None:
        article = result.article
        self._folder.file(entry, article, result.reused_from)
        about = article.problems[0].message if article.status == "failed" else article.title
        self._tally.count(article.status, f"row {entry.row.number}: {about}", bool(result.reused_from))

    def _hear(self, event: Event) -> None:
        if event.kind == "warning":
            self._tally.say(f"warning: {event.text}")
