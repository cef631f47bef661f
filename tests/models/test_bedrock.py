import pytest

import byline
from byline.testing import Break, Refuse, Say, answer, search
from scenes import ASK, GOOD, PRICE, SEATS, TITLE

pytestmark = pytest.mark.usefixtures("news")

FALLBACK = "us.anthropic.claude-sonnet-4-6"


def write(**options):
    return byline.write("ferry", **{"check": "off", **options})


def max_tokens(asked):
    return asked.body["inferenceConfig"]["maxTokens"]


def test_a_request_carries_effort_cache_points_and_room_for_the_length(bedrock):
    bedrock.script(ASK, GOOD, ASK, GOOD)
    write(effort="low")
    write(effort="low", length=5000)
    short, _, long, _ = bedrock.asked
    assert short.body["additionalModelRequestFields"] == {"output_config": {"effort": "low"}}
    assert "cachePoint" in short.body["messages"][-1]["content"][-1]
    assert max_tokens(long) > 10_000 > max_tokens(short)


def test_cached_tokens_are_counted_and_priced(bedrock, news):
    news.results(
        "log", [news.page("log", "\n".join(f"The ferry sailed on day {n} as planned." for n in range(400)))]
    )
    bedrock.script(search("log"), ASK, GOOD)
    usage = write(price=["global.anthropic.claude-sonnet-5-5=1/2/3/4"]).usage
    assert usage.cache_read_tokens > 0 < usage.cache_write_tokens
    tokens = usage.input_tokens + 2 * usage.output_tokens + 3 * usage.cache_read_tokens
    assert usage.cost_usd == pytest.approx((tokens + 4 * usage.cache_write_tokens) / 1e6)


def test_an_unknown_price_is_null_and_refuses_a_limit(bedrock):
    bedrock.script(ASK, GOOD)
    assert write(model="acme.unknown-v1").usage.cost_usd is None
    with pytest.raises(byline.BylineError, match="--price"):
        write(model="acme.unknown-v1", max_cost=1)


@pytest.mark.parametrize(
    "fault",
    [
        Refuse(),
        Refuse("ServiceUnavailableException", "Busy."),
        Refuse("ModelTimeoutException", "Slow."),
        *map(Break, ["throttlingException", "internalServerException", "cut", "corrupt", "unfinished"]),
    ],
    ids=str,
)
def test_a_passing_fault_is_retried(bedrock, fault):
    bedrock.script(ASK, fault, GOOD)
    article = write()
    assert (article.body, article.usage.model_calls) == (f"{SEATS} {PRICE}", 2)


@pytest.mark.parametrize(
    "fault, kind, cure",
    [
        (Refuse("AccessDeniedException", "Not authorized."), "access", "InvokeModelWithResponseStream"),
        (
            Refuse("ResourceNotFoundException", "Model use case details have not been submitted."),
            "use_case",
            "form",
        ),
        (Refuse("ValidationException", "Data retention mode is not supported."), "retention", "retention"),
        (Refuse("ValidationException", "The provided model identifier is invalid."), "model", "--model"),
        (Refuse("ResourceNotFoundException", "It has reached the end of its life."), "model", "retired"),
        (Say("", "refusal"), "refusal", "Reword"),
        (Say("Blocked.", "guardrail_intervened"), "guardrail", "guardrail"),
    ],
)
def test_a_lasting_fault_gets_one_message_and_no_retry(bedrock, fault, kind, cure):
    bedrock.otherwise = fault
    with pytest.raises(byline.BylineError, match=cure) as caught:
        write(fallback_model=FALLBACK)
    assert (caught.value.kind, len(bedrock.asked)) == (kind, 1)


def test_a_missing_region_is_named(monkeypatch):
    monkeypatch.delenv("AWS_DEFAULT_REGION")
    with pytest.raises(byline.BylineError, match="AWS_DEFAULT_REGION"):
        write()


def test_the_fallback_takes_over_when_an_outage_lasts(bedrock, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    replies = iter([ASK, GOOD])
    down = Refuse("ServiceUnavailableException", "Down.")
    bedrock.otherwise = lambda asked: next(replies) if asked.model == FALLBACK else down
    assert write(fallback_model=FALLBACK).model == FALLBACK
    assert [asked.model for asked in bedrock.asked][-2:] == [FALLBACK, FALLBACK]


def test_throttling_is_waited_out_for_over_a_minute(bedrock, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    bedrock.otherwise = lambda asked: Refuse() if sum(waits) < 61 else GOOD
    bedrock.script(ASK)
    assert write(timeout=30).status == "unchecked"


def test_a_cut_reply_is_asked_for_again_with_more_room(bedrock):
    bedrock.script(ASK, Say(GOOD[:-60], "max_tokens"), GOOD)
    assert write().body == f"{SEATS} {PRICE}"
    assert max_tokens(bedrock.asked[2]) > max_tokens(bedrock.asked[1])
    assert bedrock.asked[2].turns == bedrock.asked[1].turns


def test_a_reply_that_is_always_cut_fails(bedrock):
    bedrock.script(ASK)
    bedrock.otherwise = Say(GOOD[:-20], "max_tokens")
    with pytest.raises(byline.BylineError, match="cut off"):
        write()


def test_an_article_cut_by_the_stop_sequence_is_asked_for_without_it(bedrock):
    reply = answer(TITLE, "The deck is signed <Observation Lounge> [1].")
    bedrock.script(ASK, reply, reply)
    assert "Lounge" in write().body
    assert bedrock.asked[2].stops == []


def test_a_guardrail_is_sent(bedrock):
    bedrock.script(ASK, GOOD)
    write(guardrail="abc123:2")
    assert bedrock.asked[0].body["guardrailConfig"]["guardrailVersion"] == "2"
