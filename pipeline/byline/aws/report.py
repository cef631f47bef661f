"""The end of a run: its summary, kept in the store and sent by SNS."""

import os
from collections import Counter
from dataclasses import dataclass
from urllib.parse import urlencode

from byline.aws.logs import log
from byline.aws.runs import AT_ONCE, BatchState, JobResult, load
from byline.boto import new_session
from byline.progress import dollars
from byline.store import Store
from byline.store.records import encode
from byline.text.lines import one_line
from byline.threads import parallel_map

_MOST_LISTED = 50


@dataclass(frozen=True)
class Report:
    """A run that is not `whole` fails its execution, which sounds the alarm. `stopped` says why it ended."""

    scope: str
    whole: bool
    summary: str
    counts: dict[str, int]
    cost_usd: float
    stopped: str


def report(store: Store, standing: BatchState) -> Report:
    run, pending = standing.run, standing.rows - sum(standing.counts.values())
    counts = Counter(standing.counts) + Counter(pending=pending)
    tally = ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
    stopped = standing.stopped if pending else ""
    summary = f"{tally}. {dollars(standing.spent)}.{stopped and f' Stopped early. {stopped}'}"
    whole = not (counts["failed"] or pending)
    result = Report(run.scope, whole, summary, dict(counts), round(standing.spent, 6), stopped)
    topic = os.environ.get("BYLINE_NOTIFY_ARN")
    # A schedule that delivers twice sends one message. A kill just here sends two, and never none.
    if topic and load(store, Report, run.report) != result:
        message = f"{one_line(run.scope)}\n{summary}\n\n{_listing(store, standing)}"
        new_session().client("sns").publish(TopicArn=topic, Subject=f"byline: {tally}"[:99], Message=message)
    store.write(run.report, encode(result))
    log("report", scope=run.scope, text=summary)
    return result


def _listing(store: Store, standing: BatchState) -> str:
    names = store.names(standing.run.outcomes)
    outcomes = parallel_map(lambda name: load(store, JobResult, name), names[:_MOST_LISTED], AT_ONCE)
    lines = sorted(_described(outcome, store) for outcome in outcomes if outcome)
    if more := len(names) - len(lines):
        lines.append(f"And {more:,} more, in {store.location}/articles/")
    return "\n\n".join(lines)


def _described(outcome: JobResult, store: Store) -> str:
    about = outcome.problems[0].message if outcome.cause else outcome.title or "Nothing new."
    lines = [f"{outcome.status}: {one_line(outcome.topic)}", one_line(about)[:600]]
    if outcome.reused_from:
        lines.append(f"Written earlier, on {outcome.reused_from:%Y-%m-%d}.")
    if outcome.file:
        # A signed link would expire with the function's credentials, within hours.
        bucket, _, key = f"{store.location}/{outcome.file}".removeprefix("s3://").partition("/")
        query = urlencode({"region": os.environ.get("AWS_DEFAULT_REGION", ""), "prefix": key})
        lines.append(f"https://console.aws.amazon.com/s3/object/{bucket}?{query}")
    return "\n".join(lines)
