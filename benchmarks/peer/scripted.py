"""The scripted model, as each tool meets it. It asks the same queries and writes the same article."""

import html
import json
import re
import time
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from itertools import chain

from story import Story

from byline.testing import Asked, Bedrock, answer, search
from byline.testing.bedrock import pieces
from byline.testing.judge import agreeable_judge
from byline.testing.loopback import Loopback, respond

LATENCY = 0.5
PERSONA = json.dumps({"server": "News Agent", "agent_role_prompt": "You are a news reporter."})
SOURCE = re.compile(r'<source id="(\d+)" title="([^"]*)"[^>]*>([^<]*)</source>')


@dataclass(frozen=True)
class Call:
    """`facts` are the planted ones that its reply states."""

    role: str
    prompt: str
    facts: Sequence[str] = ()
    started: float = field(default_factory=time.monotonic)


class ForByline(Bedrock):
    """Each of `steps` is the queries of one reply."""

    def __init__(self, story: Story, steps: list[list[str]]) -> None:
        super().__init__(otherwise=self._write, judge=self._judge, latency=LATENCY)
        self.calls: list[Call] = []
        self._story, self._steps = story, steps

    def _write(self, asked: Asked) -> str:
        step, prompt = len(asked.turns) // 2, asked.system + "".join(asked.turns)
        role = "plan" if step < len(self._steps) else "write" if step == len(self._steps) else "repair"
        self.calls.append(Call(role, prompt, self._story.facts * (role == "write")))
        if role == "plan":
            return search(*self._steps[step])
        return answer(
            self._story.title, self._story.body(marks_in(prompt)), summary=f"{self._story.facts[0]}[1]"
        )

    def _verdicts(self, message: str) -> str:
        return agreeable_judge(message)

    def _judge(self, asked: Asked) -> str:
        self.calls.append(Call("judge", asked.system + asked.message))
        return self._verdicts(asked.message)


class OpenAI(Loopback):
    """Chat completions, and embeddings that come at once."""

    tokens_a_second: float | None = None

    def __init__(self) -> None:
        self.calls: list[Call] = []

    @abstractmethod
    def reply(self, prompt: str) -> tuple[Call, str]: ...

    def answer(self, request: BaseHTTPRequestHandler, body: bytes) -> None:
        asked = json.loads(body)
        if request.path.endswith("/embeddings"):
            # Texts come in a batch and a query alone. Nothing is similar, which keeps its prompts short.
            vector = [1.0, 0.0] if len(asked["input"]) == 1 else [0.0, 1.0]
            vectors = [{"index": at, "embedding": vector} for at in range(len(asked["input"]))]
            return _send(request, {"data": vectors})
        prompt = "".join(message["content"] for message in asked["messages"])
        call, text = self.reply(prompt)
        self.calls.append(call)
        time.sleep(LATENCY)
        usage = {"prompt_tokens": len(prompt) // 4, "completion_tokens": len(text) // 4}
        reply = {
            "id": "scripted",
            "model": asked["model"],
            "usage": usage | {"total_tokens": sum(usage.values())},
        }
        stream = pieces(text, self.tokens_a_second)
        if not asked.get("stream"):
            message = {"role": "assistant", "content": "".join(stream)}
            return _send(
                request, reply | {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}
            )
        chunks = (
            {"id": "scripted", "choices": [{"index": 0, "delta": {"role": "assistant", "content": piece}}]}
            for piece in stream
        )
        last = reply | {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]}
        events = (
            f"data: {each}\n\n".encode() for each in chain(map(json.dumps, chain(chunks, [last])), ["[DONE]"])
        )
        request.send_response(200)
        request.send_header("Content-Type", "text/event-stream")
        request.send_header("Connection", "close")
        request.end_headers()
        for chunk in events if self.tokens_a_second else [b"".join(events)]:
            request.wfile.write(chunk)
        return None


class ForPeer(OpenAI):
    """The peer chooses a persona, plans its queries, and writes."""

    def __init__(self, story: Story) -> None:
        super().__init__()
        self._facts = story.facts
        self._replies = [
            ("plan", PERSONA),
            ("plan", json.dumps(list(story.results)[1:], ensure_ascii=False)),  # It adds the topic itself.
            ("write", f"# {story.title}\n\n{story.body({})}"),
        ]

    def reply(self, prompt: str) -> tuple[Call, str]:
        role, text = self._replies[len(self.calls)]
        return Call(role, prompt, self._facts * (role == "write")), text


def marks_in(prompt: str) -> dict[str, str]:
    """The citation mark of each page that byline has shown, by its title."""
    return {html.unescape(title): f"[{number}]" for number, title, _ in SOURCE.findall(prompt)}


def _send(request: BaseHTTPRequestHandler, content: object) -> None:
    respond(request, 200, json.dumps(content).encode(), {"Content-Type": "application/json"})


def one_after_another(calls: list[Call]) -> int:
    """The longest chain of calls in which each began after the last was answered."""
    count, answered = 0, 0.0
    for started in sorted(call.started for call in calls):
        if started >= answered:
            count, answered = count + 1, started + LATENCY
    return count
