"""A real process is killed before each of its writes in turn, and the same call is then made again."""

import itertools
import json
import os
import subprocess
import sys
from dataclasses import replace as changed

import byline
from byline.store import open_store
from scenes import ASK, BAD, PRICE, replace

# Imports once, then forks a run for each line of input. The run dies before its Nth write takes effect.
DYING = """
import itertools, json, os, signal, sys
import byline.api, byline.models.bedrock, byline.readers.html, genai_prices
for line in sys.stdin:
    store, point = json.loads(line)
    if not os.fork():
        writes = itertools.count()
        def die(event, arguments):
            if event == "os.rename" and store in str(arguments[1]) and next(writes) == point:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(die)
        byline.write("ferry", store=store)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def bought(bedrock, news):
    return {
        "reply": len(bedrock.asked),
        "judge": len(bedrock.judged),
        "search": len(news.searches),
        "page": len(news.fetched),
    }


def gist(article):
    usage = article.usage
    return changed(
        article, usage=(usage.model_calls, usage.output_tokens), steps=[s.observation for s in article.steps]
    )


def test_a_kill_at_any_point_costs_only_what_was_in_flight(bedrock, news, tmp_path):
    bedrock.otherwise = lambda asked: [ASK, BAD, replace(1, PRICE)][len(asked.turns) // 2]
    expected = byline.write("ferry")
    whole = bought(bedrock, news)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([sys.executable, "-c", DYING], env=os.environ, **pipes) as dying:
        for point in itertools.count():
            store = open_store(tmp_path / str(point))
            print(json.dumps([store.location, point]), file=dying.stdin)
            if int(dying.stdout.readline()) == 0:
                break
            job = store.job(expected.id)
            if job and job.status == "ready":
                assert gist(store.version(job.id, 1).article) == gist(expected)
                continue
            saved = [key.partition("/")[0] for key in store.entries(expected.id)]
            before = bought(bedrock, news)
            assert gist(byline.write("ferry", store=store.location)) == gist(expected)
            after = bought(bedrock, news)
            for kind in ("reply", "judge", "search"):
                assert after[kind] - before[kind] == whole[kind] - saved.count(kind), (point, kind)
            # The dead run's last request for a page may reach the server late.
            assert after["page"] - before["page"] <= 2 * (whole["page"] - saved.count("page"))
    assert point > 15
