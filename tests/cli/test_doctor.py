import sqlite3
import ssl

import pytest
import trustme

from byline.testing import Refuse, Say, plain_reporter
from research.servers import Secure
from scenes import ASK, GOOD


@pytest.fixture
def doctor(bedrock, news, cli):
    bedrock.otherwise = plain_reporter
    news.results("weather news", [news.urls["launch"]])

    def doctor(*flags):
        result = cli("doctor", *flags)
        lines = {line.split()[1]: line for line in result.stdout.splitlines()}
        failed = {name: line for name, line in lines.items() if line.startswith("FAIL")}
        assert result.exit_code == bool(failed)
        return lines, failed

    return doctor


def test_it_rehearses_the_first_call_of_a_real_article(doctor, bedrock, news, cli):
    lines, failed = doctor()
    assert not failed and list(lines) == [
        "credentials",
        "model",
        "judge",
        "search",
        "page",
        "sqlite",
        "store",
    ]
    assert "us-east-1" in lines["credentials"] and "sonnet" in lines["model"] and "haiku" in lines["judge"]
    assert (len(bedrock.asked), len(bedrock.judged), news.fetched) == (1, 1, ["/launch"])
    assert cli("list").stdout == ""

    bedrock.script(ASK, GOOD)
    cli("write", "ferry")
    rehearsed, real = ({**asked.body, "messages": None} for asked in bedrock.asked[:2])
    assert (
        rehearsed == real and "cachePoint" in real["system"][-1] and real["inferenceConfig"]["stopSequences"]
    )


def test_it_rehearses_in_japanese_too(doctor, bedrock):
    assert not doctor("--language", "ja")[1] and "フェリー" in bedrock.judged[0].message


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Say("", "refusal"), "refused"),
        (Say("Not here.", "guardrail_intervened"), "guardrail"),
        (Refuse(message="Too many tokens per day, please wait before trying again."), "daily quota"),
        (Refuse(message="Too many requests."), "Too many requests."),
        (Refuse("ServiceUnavailableException", "Under maintenance."), "Under maintenance."),
        (Refuse("AccessDeniedException", "Not authorized on project/default."), "project/default"),
    ],
)
def test_each_failure_of_a_model_keeps_its_cause_and_is_not_waited_out(doctor, bedrock, fault, cause):
    bedrock.otherwise = bedrock.judge = fault
    failed = doctor()[1]
    assert list(failed) == ["model", "judge"] and all(cause in line for line in failed.values())
    assert len(bedrock.asked) == 1


def test_a_reply_that_does_not_parse_and_a_judge_with_no_verdict_fail(doctor, bedrock):
    bedrock.otherwise = bedrock.judge = "Certainly!"
    failed = doctor()[1]
    assert list(failed) == ["model", "judge"] and "Certainly!" in failed["model"]


def test_an_untrusted_certificate_is_named(doctor, monkeypatch):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    with Secure(print, context) as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", server.url)
        assert "AWS_CA_BUNDLE" in doctor()[1]["model"]


def test_search_and_pages_fail_apart_from_the_models(doctor, news):
    news.serve("launch", b"", 403)
    failed = doctor()[1]
    assert list(failed) == ["page"] and "HTTP 403" in failed["page"]
    news.search_status = 403
    lines, failed = doctor()
    assert list(failed) == ["search"] and lines["page"].startswith("skip")
    assert doctor("--url", news.urls["costs"])[0]["page"].startswith("ok")


def test_a_sqlite_without_fts5_is_named(doctor, monkeypatch):
    class Older(sqlite3.Connection):
        def execute(self, sql, *values):
            return super().execute(sql.replace("fts5", "absent"), *values)

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *given, **named: connect(*given, **named, factory=Older))
    assert "FTS5" in doctor("--model", "extractive")[1]["sqlite"]
