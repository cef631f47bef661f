"""`byline batch --stack`: sends a plan to a stack, and files each article as it is finished."""

import time
from collections import defaultdict
from pathlib import PurePosixPath

from byline.aws.messages import BRIEF_OPTIONS, BriefMessage, read_order
from byline.aws.report import Report
from byline.aws.request import run_of
from byline.aws.runs import AT_ONCE, JobResult, Place, load, runs_of, save_orders
from byline.aws.stack import Stack
from byline.batch.folder import Folder
from byline.batch.plan import Plan, PlannedRow
from byline.batch.progress import BatchProgress
from byline.config import load_settings
from byline.errors import JobError, UsageError
from byline.jobs.lookup import version_of
from byline.jobs.run import failed_article
from byline.settings import OPTIONS, Settings, flag
from byline.threads import parallel_map

_LIMITS = {"concurrency": "Concurrency", "budget": "Budget"}  # The options, and the stack's parameters.


def run_on_stack(stack: str, plan: Plan, settings: Settings, folder: Folder, tally: BatchProgress) -> str:
    """Why it stopped early, if it did."""
    _refuse_local_options(plan, settings, tally)
    stopped = _Remote(Stack(stack), plan, folder, tally).run(settings)
    return stopped and f"Stopped early. {stopped} The same command goes on from here."


def _refuse_local_options(plan: Plan, settings: Settings, tally: BatchProgress) -> None:
    if any(entry.settings.docs for entry in plan.entries):
        raise UsageError(
            "--docs are files on this machine, which the stack cannot read and byline does not upload. "
            "Run the batch here, without --stack, or give pages in a url column."
        )
    if settings.fresh:
        raise UsageError("A stack never writes a finished row again. In place of --fresh, give a new --name.")
    given = {name for entry in plan.entries for name in entry.settings.given}
    local = sorted(name for name in given if OPTIONS[name].group not in ("brief", "delivery", "batch"))
    # What byline.toml or the environment sets was meant for local runs. A flag was meant for this one.
    standing = load_settings({"desk": settings.desk}).given
    if typed := [name for name in local if settings.given.get(name) != standing.get(name)]:
        raise UsageError(
            f"A stack runs with its own settings, and cannot take {', '.join(map(flag, typed))}. "
            "Leave that out, and set the stack's parameters instead (docs/aws.md)."
        )
    if local:
        tally.say(f"note: The stack runs with its own settings, and not your {', '.join(local)}.")


class _Remote:
    def __init__(self, stack: Stack, plan: Plan, folder: Folder, tally: BatchProgress) -> None:
        self._stack, self._store = stack, stack.store
        self._plan, self._folder, self._tally = plan, folder, tally
        self._orders: dict[str, BriefMessage] = {}
        self._waiting: defaultdict[str, list[PlannedRow]] = defaultdict(list)  # Two ids may share one brief.
        for entry in plan.entries:
            order = _order_for(entry)
            self._orders[order.key] = order
            self._waiting[order.key].append(entry)

    def run(self, settings: Settings) -> str:
        running = self._stack.running(self._plan.scope)
        self._collect(runs_of(self._plan.scope), are_earlier=True)
        if running and self._waiting:
            self._tally.say("This batch is already running on the stack. Following it.")
            if stopped := self._follow(running):
                return stopped
        # After a run that was under way, these are the rows added to the sheet since it began.
        return self._follow(self._send(settings)) if self._waiting else ""

    def _send(self, settings: Settings) -> str:
        execution = self._stack.new_execution(self._plan.scope)
        save_orders(self._store, self._place(execution).briefs, (self._orders[key] for key in self._waiting))
        limits = {name: settings.given[name] for name in _LIMITS if name in settings.given}
        for name, value in limits.items():
            if (most := self._stack.parameters.get(_LIMITS[name])) and value > float(most):
                self._tally.say(f"note: The stack's {_LIMITS[name]} is {most}. {flag(name)} cannot raise it.")
        self._stack.start(execution, {"name": self._plan.name, **limits})
        self._tally.say(f"Started {self._stack.arn_of(execution)}. It goes on if you stop this command.")
        return execution

    def _follow(self, execution: str) -> str:
        """Each look lists the run's outcomes, so a long sheet's are looked at less often."""
        place, pause, longest = self._place(execution), 0.2, max(5, len(self._orders) / 1000)
        while True:
            ending = self._stack.ending(execution)
            self._collect(place.outcomes, are_earlier=False)
            if ending:
                report = load(self._store, Report, place.report)
                return report.stopped if report else ending
            time.sleep(pause)
            pause = min(1.3 * pause, longest)

    def _place(self, execution: str) -> Place:
        return Place(self._plan.scope, run_of(execution))

    def _collect(self, prefix: str, are_earlier: bool) -> None:
        found = defaultdict(list)
        for name in self._store.names(prefix):
            path = PurePosixPath(name)
            if path.parent.name == "outcomes" and path.stem in self._waiting:
                found[path.stem].append(name)
        parallel_map(lambda key: self._file(key, found[key], are_earlier), found, AT_ONCE)

    def _file(self, key: str, names: list[str], is_earlier: bool) -> None:
        """An earlier run's failure is passed over, so that its row is sent again."""
        outcomes = filter(None, (load(self._store, JobResult, name) for name in names))
        outcome = next((each for each in outcomes if not (is_earlier and each.cause)), None)
        job = outcome and self._store.job(outcome.id)
        if not outcome or (is_earlier and not (job and job.versions)):
            return
        is_stored = job and (job.versions or (job.status, job.problems) == ("failed", outcome.problems))
        stored = version_of(self._store, job).article if job and is_stored else None
        reused_from = job.updated if job and is_earlier else outcome.reused_from
        if not reused_from:
            self._tally.spend(outcome.usage)
        for entry in self._waiting.pop(key):
            article = stored or failed_article(outcome.id, entry.brief, entry.settings, _error_of(outcome))
            self._folder.file(entry, article, reused_from)
            about = article.problems[0].message if article.status == "failed" else article.title
            self._tally.count(article.status, f"row {entry.row.number}: {about}", bool(reused_from))


def _order_for(entry: PlannedRow) -> BriefMessage:
    """A desk is this machine's, so it goes as the options that it gave."""
    given = entry.settings.given
    options = {name: given[name] for name in BRIEF_OPTIONS if given.get(name) and name != "desk"}
    try:
        return read_order({"topic": entry.brief.topic, **options})
    except UsageError as error:
        raise UsageError(f"Row {entry.row.number}: {error}") from None


def _error_of(outcome: JobResult) -> JobError:
    if not outcome.cause:
        return JobError(f"Job {outcome.id} was deleted from the stack's store. Run the batch again.", "store")
    return JobError(outcome.problems[0].message, outcome.cause)
