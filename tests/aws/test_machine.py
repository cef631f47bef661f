"""infra/machine.asl.json, run by moto's interpreter. An article takes three model calls."""

import json
import subprocess
import sys
import threading
import time

import pytest

from aws.cloud import LambdaError, invoke
from byline.testing import Refuse, plain_reporter
from scenes import ASK, GOOD, TITLE

HARBOUR = json.dumps([{"topic": "ferry", "beat": "harbour"}])
DAWN_IN_TOKYO = "2026-12-24T21:00:00Z"


def at_work(stack, act):
    """`act` takes the place of the function, for the articles only."""
    stack.function = lambda event: (act if event["step"] == "work" else invoke)(event)


def ferries(count):
    return [f"ferry {number}" for number in range(count)]


def test_a_schedule_writes_its_beat_on_its_own_day_and_says_so(deploy, bedrock, calls):
    stack = deploy(Briefs=HARBOUR, Timezone="Asia/Tokyo", Email="desk@example.com")
    status, summary = stack.run(stack.scheduled(DAWN_IN_TOKYO))
    assert (status, summary[:8], calls()) == ("SUCCEEDED", "1 ready.", 3)
    assert "2026-12-25" in bedrock.asked[0].message and len(stack.files("articles/2026-12-25/")) == 3
    (message,) = stack.messages
    assert message["Subject"] == "byline: 1 ready"
    assert (
        f"ready: ferry\n{TITLE}\nhttps://console.aws.amazon.com/s3/object/{stack.name}?" in message["Message"]
    )

    assert stack.run(stack.scheduled(DAWN_IN_TOKYO)) == (status, summary)
    assert (calls(), len(stack.messages)) == (3, 1)

    bedrock.otherwise = plain_reporter
    assert stack.run(stack.scheduled("2026-12-25T21:00:00Z"))[0] == "SUCCEEDED"
    assert stack.messages[1]["Subject"] == "byline: 1 skipped" and not stack.files("articles/2026-12-26/")


def test_a_schedule_that_delivers_a_failure_twice_pays_once(deploy, calls):
    stack = deploy(Briefs='[{"topic": "forbidden"}]')
    assert [stack.run(stack.scheduled(DAWN_IN_TOKYO))[0] for _ in range(2)] == ["FAILED", "FAILED"]
    assert calls() == 1


def test_a_failing_row_is_its_own_and_alone_is_tried_by_the_next_run(deploy, calls):
    stack = deploy(Email="desk@example.com")
    topics = ["ferry", "forbidden", "ferry", "the ferry"]
    status, summary = stack.batch(*topics)
    assert (status, calls()) == ("FAILED", 3 + 1 + 3) and summary.startswith("2 ready, 1 failed.")
    assert "failed: forbidden\n" in stack.messages[0]["Message"]
    stack.batch(*topics)
    assert calls() == 7 + 1 and stack.messages[1]["Message"].count("Written earlier") == 2


def test_a_hand_over_buys_nothing_twice(stack, bedrock, calls):
    began = []

    def short_at_first(event):
        began.append(time.monotonic())
        return invoke(event) if began[1:] else invoke(event, seconds=10)

    # Of 10 seconds, a call may begin in the first 6.5 and go on until the 9th.
    bedrock.script(lambda _: time.sleep(max(0, began[0] + 6.6 - time.monotonic())) or ASK)
    at_work(stack, short_at_first)
    assert stack.batch("ferry")[0] == "SUCCEEDED"
    assert (list(filter(None, stack.answers)), calls()) == (["continue", "ready"], 3)


def test_a_kill_repeats_only_the_call_in_flight(stack, bedrock, calls):
    script = "import json, sys; from byline.aws import handler; handler(json.loads(sys.argv[1]))"
    workers = []

    def killed_at_first(event):
        if not workers:
            workers.append(subprocess.Popen([sys.executable, "-c", script, json.dumps(event)]))
            workers[0].wait()
            raise LambdaError("Runtime.ExitError")
        answer = invoke(event)
        stack.outlive_leases()
        return answer

    bedrock.script(ASK, lambda _: workers[0].kill() or GOOD)
    at_work(stack, killed_at_first)
    assert stack.batch("ferry")[0] == "SUCCEEDED"
    assert (list(filter(None, stack.answers)), calls()) == (["busy", "ready"], 3 + 1)


def test_two_executions_at_once_buy_each_call_once(stack, bedrock, calls):
    has_met = threading.Event()

    def watched(event):
        answer = invoke(event)
        if answer["status"] == "busy":
            has_met.set()
        return answer

    bedrock.script(lambda _: has_met.wait(30) and ASK)
    at_work(stack, watched)
    request = {"name": "monday", "briefs": [{"topic": topic} for topic in ferries(3)]}
    endings = list(map(stack.wait, [stack.start(request), stack.start(request)]))
    assert [(status, summary[:8]) for status, summary in endings] == [("SUCCEEDED", "3 ready.")] * 2
    assert has_met.is_set() and calls() == 9


def test_a_function_that_always_dies_ends_its_row_with_the_cause(deploy):
    def dying(event):
        raise LambdaError("Runtime.OutOfMemory")

    stack = deploy(Email="desk@example.com")
    at_work(stack, dying)
    assert stack.batch("ferry")[0] == "FAILED"
    assert "Runtime.OutOfMemory" in stack.messages[0]["Message"]


def test_a_wave_that_cannot_be_read_is_reported(stack):
    def losing_the_wave(event):
        answer = invoke(event)
        if answer.get("wave"):
            stack.s3.delete_object(Bucket=stack.name, Key=answer["wave"])
        return answer

    stack.function = losing_the_wave
    status, summary = stack.batch("ferry")
    assert status == "FAILED" and summary.startswith("1 pending.") and "could not run a wave" in summary


def test_an_outage_is_waited_out_from_where_the_job_stood(stack, bedrock, calls, monkeypatch):
    monkeypatch.setattr("random.uniform", lambda low, high: 0)  # The pauses between a call's own tries.
    bedrock.script(ASK, *[Refuse("ServiceUnavailableException")] * 8)
    assert stack.batch("ferry")[0] == "SUCCEEDED"
    assert (list(filter(None, stack.answers)), calls()) == (["continue", "ready"], 3 + 8)


def test_the_budget_stops_a_run_and_a_request_cannot_raise_it(deploy, monkeypatch, logged):
    stack = deploy(Budget=3.5)
    monkeypatch.setenv("BYLINE_PRICE", "global.anthropic.claude-sonnet-5-5=0/10000")
    status, summary = stack.batch(*ferries(8), budget=100)
    spent = sum(line.get("CostUsd", 0) for line in logged())
    assert status == "FAILED" and "pending" in summary and "budget of $3.5" in summary
    assert 2.5 < spent <= 3.5 and f"${spent:.2f}" in summary


@pytest.mark.parametrize("fault", ["search", "access"])
def test_a_fault_that_every_row_would_meet_stops_the_run_after_one_wave(deploy, bedrock, news, fault):
    stack = deploy(Concurrency=3)
    if fault == "search":
        news.search_status = 403
    else:
        bedrock.otherwise = Refuse("AccessDeniedException", "No.")
    summary = stack.batch(*ferries(20))[1]
    assert summary.startswith("17 pending, 3 failed.") and fault in summary.lower()


def test_rows_of_one_beat_take_turns(stack, bedrock):
    bedrock.otherwise = plain_reporter
    briefs = [{"topic": "ferry", "beat": "harbour", "style": style} for style in ("terse", "warm")]
    summary = stack.run({"name": "monday", "briefs": briefs})[1]
    assert "1 skipped" in summary and len(stack.files("articles/")) == 3


@pytest.mark.parametrize(
    ("request_", "said"),
    [
        ({"briefs": [{"topic": "ferry"}, {"topic": "bus", "since": "soon"}]}, "Brief 2"),
        ({"briefs": [{"topic": "ferry", "model": "extractive"}]}, "cannot set 'model'"),
        ({"briefs": [{"topic": "ferry"}], "concurrency": 0}, "concurrency is wrong"),
        ({"briefs": []}, "no briefs"),
    ],
)
def test_a_wrong_request_fails_before_anything_is_bought(stack, calls, request_, said):
    status, cause = stack.run({"name": "monday", **request_})
    assert (status, calls()) == ("FAILED", 0) and said in cause
