"""A run goes out in waves. Between two, one invocation counts the cost and decides on the next.

So the budget needs no counter that every worker writes to, an outage stops the run, and no two articles
of one beat are ever written at once.
"""

import json
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from itertools import takewhile

from byline.aws.invocation import Invocation
from byline.aws.messages import BriefMessage, digest, read_order
from byline.aws.request import read_request
from byline.aws.runs import AT_ONCE, BatchState, JobResult, load, save_orders
from byline.errors import FAILS_EVERY_JOB
from byline.store import Store
from byline.threads import parallel_map
from byline.writing.brief_parser import brief_for, today_in
from byline.writing.limits import dollars_for

_ROUNDS = 20  # Articles in a wave for each worker, so that waiting for its slowest costs little.
_SMALLEST_FULL_WAVE, _LARGEST_WAVE = 200, 5000
_MOST_WAVES = 1000  # An execution's history holds 25,000 events.
_OUTAGES = ("search", "outage", "throttled", "provider", "lambda")


def open_run(invocation: Invocation, fields: object, execution: str) -> BatchState:
    """Every brief is checked before anything is bought. A request may lower the stack's limits only."""
    settings = invocation.settings
    request = read_request(fields, execution, invocation.store, settings.timezone, datetime.now(UTC))
    orders = _in_turns(request.orders)
    save_orders(invocation.store, _queue(request.run.folder), orders)
    return BatchState(
        run=request.run,
        execution=execution,
        rows=len(orders),
        concurrency=min(filter(None, (settings.concurrency, request.concurrency))),
        budget=min(filter(None, (settings.budget, request.budget)), default=None),
    )


def next_wave(invocation: Invocation, standing: BatchState) -> BatchState:
    """With no `wave` in what it returns, the run is over."""
    queue = json.loads(invocation.store.read(_queue(standing.run.folder)) or b"[]")
    out = list(map(read_order, queue[standing.settled : standing.sent]))
    standing = _settled(invocation.store, standing, out)
    if standing.stopped or standing.sent == standing.rows:
        return standing
    if standing.waves == _MOST_WAVES:
        return replace(standing, stopped=f"A run holds {_MOST_WAVES:,} waves, and this one has had them.")
    waiting = map(read_order, queue[standing.sent : standing.sent + _size(standing)])
    wave = _affordable(standing, _until_a_beat_repeats(list(waiting)))
    if not wave:
        return replace(standing, stopped=f"Another article might pass the budget of ${standing.budget:g}.")
    name = f"{standing.run.folder}waves/{digest(standing.execution)}-{standing.waves}.json"
    save_orders(invocation.store, name, wave)
    return replace(standing, wave=name, waves=standing.waves + 1, sent=standing.sent + len(wave))


def _queue(folder: str) -> str:
    return f"{folder}queue.json"


def _in_turns(orders: list[BriefMessage]) -> list[BriefMessage]:
    """Each brief once. Every beat's first comes before any beat's second, so that waves are few."""
    seen: Counter[str] = Counter()

    def turn(order: BriefMessage) -> int:
        seen[order.beat] += 1
        return seen[order.beat] if order.beat else 1

    return sorted({order.key: order for order in orders}.values(), key=turn)


def _settled(store: Store, standing: BatchState, out: list[BriefMessage]) -> BatchState:
    found = parallel_map(lambda order: load(store, JobResult, standing.run.outcome(order.key)), out, AT_ONCE)
    outcomes = [outcome for outcome in found if outcome]
    bought = [outcome.usage.cost_usd or 0 for outcome in outcomes if not outcome.reused_from]
    whole = [outcome.usage.cost_usd or 0 for outcome in outcomes if outcome.file]
    return replace(
        standing,
        wave="",
        settled=standing.sent,
        counts=dict(Counter(standing.counts) + Counter(outcome.status for outcome in outcomes)),
        spent=standing.spent + sum(bought),
        dearest=max(standing.dearest or 0, *whole) if whole else standing.dearest,
        stopped=_reason_to_stop(standing, outcomes, lost=len(out) - len(outcomes)),
    )


def _reason_to_stop(standing: BatchState, outcomes: list[JobResult], lost: int) -> str:
    if error := standing.error:
        return f"Step Functions could not run a wave. ({error.get('Error')}: {error.get('Cause')})"[:1000]
    if lost:
        return f"The function could not record the outcome of {lost:,} briefs. See its log."
    fatal = [each for each in outcomes if each.cause in (*FAILS_EVERY_JOB, "usage")]
    outages = [each for each in outcomes if each.cause in _OUTAGES]
    # A few rows can meet an outage by bad luck. Half of a wave means that the rest would too.
    telling = fatal or (outages if len(outages) >= max(3, len(outcomes) / 2) else [])
    return telling[0].problems[0].message if telling else ""


def _size(standing: BatchState) -> int:
    """The first is small, so that a stack that is set up wrongly is found out cheaply."""
    if not standing.waves:
        return min(max(standing.concurrency, 3), _LARGEST_WAVE)
    return min(max(_ROUNDS * standing.concurrency, _SMALLEST_FULL_WAVE), _LARGEST_WAVE)


def _until_a_beat_repeats(orders: list[BriefMessage]) -> list[BriefMessage]:
    beats: set[str] = set()
    for at, order in enumerate(orders):
        if order.beat in beats:
            return orders[:at]
        beats |= {order.beat} - {""}
    return orders


def _affordable(standing: BatchState, orders: list[BriefMessage]) -> list[BriefMessage]:
    """As in a local batch, each is expected to cost as much as the dearest so far, or at first its limit."""
    if standing.budget is None:
        return orders
    left = standing.budget - standing.spent

    def fits(order: BriefMessage) -> bool:
        nonlocal left
        left -= _limit_of(order) if standing.dearest is None else standing.dearest
        return left >= 0

    is_first = standing.dearest is None and left > 0
    return list(takewhile(fits, orders)) or (orders[:1] if is_first else [])


def _limit_of(order: BriefMessage) -> float:
    settings = order.settings()
    return dollars_for(settings, brief_for(order.topic, settings, today_in(settings.timezone)).length)
