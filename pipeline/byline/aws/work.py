"""When a brief is tried again, and when its outcome stands."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from byline.aws.invocation import MOST_TRIES, Invocation, failure
from byline.aws.logs import log, log_ending
from byline.aws.messages import BriefMessage
from byline.aws.runs import BatchRun, JobResult, batch_scope, load
from byline.errors import FAILS_EVERY_JOB
from byline.store import Store
from byline.store.records import encode
from byline.writing.brief_parser import brief_for, today_in, typed_text

_UNFINISHED = ("continue", "busy")
_PASSING = ("throttled", "outage")  # The journal is kept, so another try buys nothing twice.


@dataclass(frozen=True)
class Answer:
    """For the state machine, which calls again after `wait` seconds unless the brief `is_settled`."""

    id: str
    status: str
    is_settled: bool = True
    wait: int = 0


@dataclass(frozen=True)
class _Setbacks:
    count: int
    last: JobResult


def work_directly(invocation: Invocation, order: BriefMessage, name: object) -> JobResult:
    """A duplicate looks just like a second try, so a job that fails is given a few and no more."""
    today = today_in(invocation.settings.timezone)
    brief_for(order.topic, order.settings(), today)  # A wrong event is an error, and no job.
    scope = batch_scope(str(today) if name is None else typed_text(name, "name"))
    file = f"setbacks/{invocation.job_id(order, scope)}.json"
    setbacks = load(invocation.store, _Setbacks, file)
    job = setbacks and invocation.store.job(setbacks.last.id)
    if setbacks and setbacks.count >= MOST_TRIES and not (job and job.versions):
        cause = setbacks.last.problems[0]
        message = f"{cause.message} It failed {setbacks.count} times. To try again, give another name."
        return replace(setbacks.last, topic=order.topic, problems=(replace(cause, message=message),))
    outcome = invocation.write(order, scope)
    # A fault of the stack's settings costs nothing, and must not be held against the job once mended.
    if outcome.status == "failed" and outcome.cause not in (*FAILS_EVERY_JOB, "usage"):
        _count_setback(invocation.store, file, outcome)
    _log(outcome)
    return replace(outcome, topic=order.topic)


def work_in_run(invocation: Invocation, run: BatchRun, order: BriefMessage) -> Answer:
    """An outcome stands for the whole run, a failure too. The batch's next run tries that again."""
    if settled := load(invocation.store, JobResult, run.outcome(order.key)):
        return Answer(settled.id, settled.status)
    outcome = invocation.write(order, run.scope, run.today)
    if outcome.status in _UNFINISHED:
        _log(outcome)
        wait = invocation.pause if outcome.status == "busy" else 0
        return Answer(outcome.id, outcome.status, is_settled=False, wait=wait)
    if outcome.cause in _PASSING:
        count = _count_setback(invocation.store, f"{run.folder}setbacks/{order.key}.json", outcome)
        if count < MOST_TRIES:
            log("setback", job=outcome.id, text=outcome.problems[0].message)
            return Answer(outcome.id, "continue", is_settled=False, wait=2 * count * invocation.pause)
    _log(outcome)
    if outcome.reused_from and outcome.reused_from >= run.started:
        outcome = replace(outcome, reused_from=None)  # This run paid for it, in another invocation.
    return _settle(invocation.store, run, order, outcome)


def give_up(
    invocation: Invocation, run: BatchRun, order: BriefMessage, error: Mapping[str, object]
) -> Answer:
    """Records what only Step Functions saw: that the function itself kept failing."""
    if settled := load(invocation.store, JobResult, run.outcome(order.key)):
        return Answer(settled.id, settled.status)
    cause = f"{error.get('Error')}: {str(error.get('Cause'))[:400]}"
    message = f"The function kept failing. See its log, and run again. ({cause})"
    outcome = failure(invocation.job_id(order, run.scope), "lambda", message)
    _log(outcome)
    return _settle(invocation.store, run, order, outcome)


def _settle(store: Store, run: BatchRun, order: BriefMessage, outcome: JobResult) -> Answer:
    store.write(run.outcome(order.key), encode(replace(outcome, topic=order.topic[:100])))
    return Answer(outcome.id, outcome.status)


def _count_setback(store: Store, file: str, outcome: JobResult) -> int:
    earlier = load(store, _Setbacks, file)
    count = earlier.count + 1 if earlier else 1
    store.write(file, encode(_Setbacks(count, outcome)))
    return count


def _log(outcome: JobResult) -> None:
    if outcome.reused_from or outcome.status in _UNFINISHED:
        log("reused" if outcome.reused_from else outcome.status, job=outcome.id)
    else:
        cause = outcome.problems[0].message if outcome.cause else None
        log_ending(outcome.id, outcome.status, title=outcome.title, file=outcome.file, cause=cause)
