"""Logs as JSON, an object a line. CloudWatch turns those in its embedded format into metrics."""

import json
import os
import sys
import time

from byline.article import Usage
from byline.events import Event

_COUNTED_AS = {
    "ready": ("Articles",),
    "unchecked": ("Articles",),
    "review": ("Articles", "Reviews"),
    "skipped": ("Skipped",),
    "failed": ("Failures",),
}


def log(event: str, **fields: object) -> None:
    # In one write, so that threads cannot mix their lines.
    sys.stdout.write(json.dumps({"event": event, **fields}, default=str) + "\n")
    sys.stdout.flush()


def log_progress(job: str, event: Event) -> None:
    if event.kind not in ("token", "text"):
        log(event.kind, job=job, text=event.text[:500])


def log_purchase(job: str, usage: Usage) -> None:
    """Call by call, so that a killed invocation's are counted and a replay's are not."""
    metrics: dict[str, float] = {
        "ModelCalls": usage.model_calls,
        "InputTokens": usage.input_tokens,
        "OutputTokens": usage.output_tokens,
        "CacheReadTokens": usage.cache_read_tokens,
        "CacheWriteTokens": usage.cache_write_tokens,
    }
    _measure("bought", metrics if usage.cost_usd is None else metrics | {"CostUsd": usage.cost_usd}, job=job)


def log_ending(job: str, status: str, **fields: object) -> None:
    _measure("ended", dict.fromkeys(_COUNTED_AS[status], 1), job=job, status=status, **fields)


def _measure(event: str, metrics: dict[str, float], **fields: object) -> None:
    directive = {
        "Namespace": "byline",
        "Dimensions": [["FunctionName"]],
        "Metrics": [{"Name": name} for name in metrics],
    }
    about = {"Timestamp": round(time.time() * 1000), "CloudWatchMetrics": [directive]}
    function = os.environ.get("AWS_LAMBDA_FUNCTION_NAME", "byline")
    log(event, **fields, **metrics, FunctionName=function, _aws=about)
