import json

import pytest

import byline
from byline.testing.loopback import Loopback, respond
from scenes import ASK, GOOD


class OpenAI(Loopback):
    def __init__(self, *replies):
        self.replies, self.asked = iter(replies), []

    def answer(self, request, body):
        self.asked.append(json.loads(body))
        choice = {
            "index": 0,
            "delta": {"role": "assistant", "content": next(self.replies)},
            "finish_reason": "stop",
        }
        chunk = {
            "choices": [choice],
            "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
        }
        events = f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"
        respond(request, 200, events.encode(), {"Content-Type": "text/event-stream"})


def test_an_openai_compatible_server_writes(news, monkeypatch):
    with OpenAI(ASK, GOOD) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "testing")
        article = byline.write("ferry", model="openai:local/model", check="rules", price="2/10")
    assert (article.status, article.usage.cost_usd) == ("ready", 0.0006)
    assert (server.asked[0]["model"], server.asked[0]["stop"]) == ("local/model", ["<Observation"])


def test_an_unknown_provider_is_a_wrong_call(news):
    with pytest.raises(ValueError, match="acme:big"):
        byline.write("ferry", model="acme:big")
