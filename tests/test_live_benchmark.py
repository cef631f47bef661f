"""benchmarks/live.py, on the stand-ins."""

import subprocess
import sys

from byline.testing import Refuse, Say, answer
from scenes import ASK, BAD, GOOD, PRICE, ROOT, SEATS, TITLE, replace

REJECTED = Refuse("ValidationException", "Not this one.")


def benchmark(budget):
    command = [sys.executable, ROOT / "benchmarks/live.py", "--budget", str(budget)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def rows_of(done):
    """Each row's cells: English, Japanese, all."""
    rows = (line.strip("| ").split(" | ") for line in done.stdout.splitlines() if line.startswith("| "))
    return {name: cells for name, *cells in rows}


def steady_reporter(asked):
    return GOOD if len(asked.turns) > 1 else ASK


def test_it_counts_what_befell_each_brief(bedrock, news, monkeypatch):
    monkeypatch.setenv("BYLINE_MAX_REVISIONS", "1")
    of_500_words = answer(TITLE, " ".join([SEATS] * 100))
    bedrock.script(ASK, of_500_words)
    bedrock.script("タグのない返事です。", Say(stop_reason="refusal"))
    bedrock.script(REJECTED, REJECTED)
    bedrock.script("No tags here.", ASK, BAD, replace(1, PRICE))
    bedrock.otherwise = REJECTED

    done = benchmark(5)

    rows = rows_of(done)
    assert done.returncode == 0 and len(done.stderr.splitlines()) == 20
    assert rows["Briefs run"] == ["10", "10", "20"]
    assert rows["Refusals"] == ["0", "1", "1"]
    assert rows["Other failures"] == ["8", "9", "17"]
    assert rows["Replies with a format error"] == ["1 of 6", "1 of 1", "2 of 7"]
    assert rows["Length met"][2] == "1 of 2"
    assert rows["Supported before repair"][2] == "101 of 102 (99%)"
    assert rows["Supported after repair"][2] == "102 of 102 (100%)"
    assert float(rows["Dollars in all"][2].lstrip("$")) > 0
    assert float(rows["Seconds an article, median"][2]) > 0


def test_it_stops_within_the_budget(bedrock, news):
    bedrock.otherwise = steady_reporter

    done = benchmark(0.05)

    rows = rows_of(done)
    count = int(rows["Briefs run"][2])
    assert 1 < count < 20 and f"paid for {count} of the 20 briefs" in done.stdout
    assert float(rows["Dollars in all"][2].lstrip("$")) <= 0.05


def test_a_fault_that_every_brief_would_meet_stops_it(bedrock, news):
    bedrock.otherwise = Refuse("AccessDeniedException", "Not authorized.")

    done = benchmark(5)

    assert done.returncode == 1 and "Access to" in done.stderr
    assert len(bedrock.asked) == 1 and not done.stdout


def test_a_model_with_no_price_is_refused(bedrock, news, monkeypatch):
    monkeypatch.setenv("BYLINE_MODEL", "acme.unheard-of-v1")

    done = benchmark(5)

    assert done.returncode == 1 and "--price" in done.stderr and not bedrock.asked
