"""A report that is killed, denied or cut off by an outage. The next run buys only what is missing."""

import os
import signal
import subprocess
import sys
import threading
import time

import pytest

import byline
from byline.store import open_store
from byline.testing import Refuse
from byline.testing.judge import agreeable_judge
from report_scenes import Desk, section_of
from scenes import INVENTED, PRICE, replace

DENIED = Refuse("AccessDeniedException", "No.")
NO_QUOTA = Refuse("ThrottlingException", "Too many tokens per day, please wait.")

# Imports once, and then forks a run for each store that it is given.
FORKING = """
import os, sys
import byline.api, byline.models.bedrock, byline.readers.html, genai_prices
for store in sys.stdin:
    if not (child := os.fork()):
        byline.write("ferry", form="report", store=store.strip())
        os._exit(0)
    print(child, flush=True)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@pytest.fixture
def desk(bedrock, news):
    bedrock.otherwise = desk = Desk()
    return desk


def report(**options):
    return byline.write("ferry", form="report", **options)


def calls(bedrock):
    return len(bedrock.asked) + len(bedrock.judged)


def gist(article):
    sources, steps = [each.url for each in article.sources], [each.observation for each in article.steps]
    return article.status, article.body, article.claims, sources, steps, article.usage.model_calls


def wait_until(has_happened):
    deadline = time.monotonic() + 60
    while not has_happened():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_kill_keeps_whichever_section_finished_first(bedrock, news, desk, tmp_path):
    expected = report()

    def kill_after(first, store):
        """Once that section is judged, while the other two wait for their drafts."""
        waiting, killed = [], threading.Event()
        desk.before_writing = lambda heading: (
            heading != first and (waiting.append(heading) or killed.wait(60)) and None
        )
        print(store.location, file=runs.stdin)
        child = int(runs.stdout.readline())
        try:
            wait_until(lambda: len(waiting) == 2 and "/judge/" in str(list(store.entries(expected.id))))
        finally:
            os.kill(child, signal.SIGKILL)
            status = int(runs.stdout.readline())
            killed.set()
        assert status == -signal.SIGKILL

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([sys.executable, "-c", FORKING], **pipes) as runs:
        for first in desk.texts:
            store = open_store(tmp_path / first)
            kill_after(first, store)
            asked, judged, visits = len(bedrock.asked), len(bedrock.judged), [*news.searches, *news.fetched]

            assert gist(report(store=store.location)) == gist(expected)
            # The two drafts and the closing call, which belongs to no section, and a judgement of each.
            assert sorted(map(section_of, bedrock.asked[asked:])) == sorted({"", *desk.texts} - {first})
            assert (len(bedrock.judged) - judged, [*news.searches, *news.fetched]) == (3, visits)


@pytest.mark.parametrize("refusal", [DENIED, NO_QUOTA])
def test_a_closing_call_that_is_refused_loses_no_section(bedrock, desk, refusal):
    desk.closing, closing = refusal, desk.closing
    with pytest.raises(byline.BylineError) as failure:
        report()
    desk.closing, before = closing, calls(bedrock)

    assert (failure.value.article.body, failure.value.article.usage.model_calls) == ("", 11)
    assert (report().status, calls(bedrock) - before) == ("ready", 2)


def judge_denied(words):
    return lambda asked: (
        DENIED if words in asked.message.partition("<claim ")[2] else agreeable_judge(asked.message)
    )


def test_a_sections_judgement_that_is_denied_fails_the_job_and_is_made_up_for(bedrock, desk):
    bedrock.judge, judge = judge_denied("640 signatures"), bedrock.judge
    with pytest.raises(byline.BylineError, match="denied"):
        report()
    bedrock.judge, before = judge, calls(bedrock)

    assert (report().status, calls(bedrock) - before) == ("ready", 3)


def test_a_report_whose_last_judgement_is_denied_is_kept_in_review_until_it_is_resumed(bedrock, desk):
    bedrock.judge, judge = judge_denied("2 November"), bedrock.judge
    held = report()
    bedrock.judge, before = judge, calls(bedrock)

    resumed = byline.Writer().resume(held)

    assert (held.status, resumed.status, resumed.body) == ("review", "ready", held.body)
    assert calls(bedrock) - before == 1


def test_a_repair_that_is_denied_is_made_up_for(bedrock, desk):
    desk.texts["Costs"], desk.repair = INVENTED, DENIED
    with pytest.raises(byline.BylineError, match="denied"):
        report()
    desk.repair, before = replace(1, PRICE), calls(bedrock)

    assert PRICE in report().body and calls(bedrock) - before == 4


def test_a_search_outage_fails_the_job_and_the_sections_that_had_sources_are_kept(bedrock, news, desk):
    others_have_searched = threading.Barrier(3, timeout=60)
    desk.before_writing = lambda heading: others_have_searched.wait() is None

    def writer(asked):
        if section_of(asked) == "The petition":
            others_have_searched.wait()
            news.search_status = 503
        return desk(asked)

    bedrock.otherwise = writer
    with pytest.raises(byline.BylineError, match="503"):
        report()
    bedrock.otherwise, news.search_status, before = Desk(), 200, len(bedrock.asked)
    news.searches.clear()

    article = report()

    assert (article.status, "640 signatures" in article.body) == ("ready", True)
    assert news.searches == ["petition"]
    assert list(map(section_of, bedrock.asked[before:])) == ["The petition", ""]


def test_a_revision_that_is_denied_leaves_the_report_and_goes_on_later(bedrock, desk):
    first, writer = report(), byline.Writer()
    desk.texts["Costs"] = "Electricity for the ferry will cost $150,000 a year [2]."
    desk.closing, closing = DENIED, desk.closing
    with pytest.raises(byline.BylineError, match="denied"):
        writer.revise(first, "Give the running cost.")
    desk.closing, before = closing, calls(bedrock)

    assert "$150,000" in writer.revise(first, "Give the running cost.").body
    assert calls(bedrock) - before == 1
