"""Search or a model fails, and the same command is run again."""

import csv
from pathlib import Path

import pytest

import byline
from byline.testing import Refuse, answer
from scenes import ASK, GOOD, SEATS, TITLE

FROM_THE_PAGE = answer(TITLE, SEATS)


def reporter(asked):
    return ASK if len(asked.turns) == 1 else GOOD if "$12.4 million" in asked.message else FROM_THE_PAGE


@pytest.fixture
def batch(bedrock, news, cli, monkeypatch):
    monkeypatch.setattr("urllib3.Retry.sleep", lambda *_: None)
    bedrock.otherwise = reporter

    def batch(*topics):
        Path("briefs.csv").write_text(
            "\n".join(["topic,url", *(f"{t},{news.urls['launch']}" for t in topics)])
        )
        cli("batch", "briefs.csv", "--output", "out", "--concurrency", 1)
        return list(csv.DictReader(Path("out/report.csv").open(encoding="utf-8-sig", newline="")))

    return batch


@pytest.mark.parametrize("status", [403, 429])
def test_a_row_written_without_search_says_so_and_is_taken_up_again(batch, bedrock, news, status):
    news.search_status = status
    (row,) = batch("ferry")
    assert (
        row["status"] == "ready" and "Web search failed" in row["problems"] and str(status) in row["problems"]
    )
    news.search_status = 503
    batch("ferry")
    assert (len(bedrock.asked), len(bedrock.judged)) == (2, 1)

    news.search_status = 200
    (row,) = batch("ferry")
    assert "search failed" not in row["problems"] and "$12.4" in Path("out", row["file"]).read_text()
    assert [len(asked.turns) for asked in bedrock.asked] == [1, 3, 3]
    assert batch("ferry")[0]["reused_from"]


def test_rows_written_without_search_stop_the_batch(batch, news):
    news.search_status = 403
    assert [row["status"] for row in batch(*(f"ferry {n}" for n in range(5)))] == ["ready"] * 3 + [
        "pending"
    ] * 2


def test_scattered_rows_whose_search_always_fails_do_not_stop_a_later_run(batch, news):
    topics = [f"ferry {number}" for number in range(6)]
    batch(*topics[1:4:2])
    news.search_status = 400
    assert "pending" not in [row["status"] for row in batch(*topics)]


def test_a_row_that_an_editor_has_revised_is_left_alone(batch, bedrock, news, cli):
    news.search_status = 403
    (row,) = batch("ferry")
    cli("revise", row["job"], "Make it warmer")
    news.search_status, calls = 200, len(bedrock.asked)
    (row,) = batch("ferry")
    assert row["reused_from"] and "Web search failed" in row["problems"] and len(bedrock.asked) == calls


def test_a_japanese_article_says_it_in_japanese(bedrock, news):
    news.search_status = 403
    bedrock.script(ASK, answer("自動運転バス", "事業費は3億6000万円だ[1]。"))
    article = byline.write("霧羽市のバス", url=news.urls["bus"], check="off")
    assert [problem.message[:8] for problem in article.problems if problem.kind == "search"] == [
        "ウェブ検索に失敗"
    ]


@pytest.mark.parametrize("status", [403, 429])
def test_a_search_outage_with_no_source_costs_no_call_twice(batch, bedrock, news, status):
    news.search_status = status
    for _ in range(2):
        with pytest.raises(byline.BylineError) as caught:
            byline.write("ferry")
        assert caught.value.kind == "search"
    news.search_status = 200
    assert byline.write("ferry").status == "ready"
    conversations = [tuple(asked.turns) for asked in bedrock.asked]
    assert len(set(conversations)) == len(conversations)


def test_nor_does_a_request_that_the_model_rejects(batch, bedrock):
    bedrock.script(ASK, Refuse("ValidationException", "Malformed input request."))
    assert [batch("ferry")[0]["status"] for _ in range(2)] == ["failed", "ready"]
    assert [len(asked.turns) for asked in bedrock.asked] == [1, 3, 3]


def test_a_row_that_an_editor_has_approved_is_left_alone(batch, bedrock, news, cli):
    news.search_status = 403
    bedrock.otherwise = lambda asked: (
        ASK if len(asked.turns) == 1 else answer(TITLE, f"{SEATS} It has 97 cabins [1].")
    )
    (row,) = batch("ferry")
    assert cli("accept", row["job"], 2).exit_code == 0
    news.search_status, calls = 200, len(bedrock.asked)
    assert (batch("ferry")[0]["status"], len(bedrock.asked)) == ("approved", calls)
