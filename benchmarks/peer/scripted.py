"""The scripted model, as each tool meets it. It asks the same queries and writes the same article."""

import html
import json
import re
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler

from story import Story

from byline.testing import Asked, Bedrock, answer, search
from byline.testing.judge import agreeable_judge
from byline.testing.loopback import Loopback, respond

LATENCY = 0.5
DELTA = 23  # Characters in each piece of a stream, as the scripted Bedrock sends them.
SOURCE = re.compile(r'<source id="(\d+)" title="([^"]*)"[^>]*>([^<]*)</source>')


@dataclass(frozen=True)
class Call:
    role: str
    prompt: str
    started: float


class ForByline(Bedrock):
    """Each of `steps` is the queries of one reply."""

    def __init__(self, story: Story, steps: list[list[str]]) -> None:
        super().__init__(otherwise=self._write, judge=self._judge, latency=LATENCY)
        self.calls: list[Call] = []
        self._story, self._steps = story, steps

    def _write(self, asked: Asked) -> str:
        step, prompt = len(asked.turns) // 2, asked.system + "".join(asked.turns)
        role = "plan" if step < len(self._steps) else "write" if step == len(self._steps) else "repair"
        self.calls.append(Call(role, prompt, time.monotonic()))
        if role == "plan":
            return search(*self._steps[step])
        marks = {html.unescape(title): f"[{number}]" for number, title, _ in SOURCE.findall(prompt)}
        return answer(self._story.title, self._story.body(marks), summary=f"{self._story.facts[0]}[1]")

    def _judge(self, asked: Asked) -> str:
        self.calls.append(Call("judge", asked.system + asked.message, time.monotonic()))
        return agreeable_judge(asked.message)


class ForPeer(Loopback):
    """OpenAI's chat completions. The peer chooses a persona, plans its queries, and writes."""

    def __init__(self, story: Story) -> None:
        self.calls: list[Call] = []
        persona = {"server": "News Agent", "agent_role_prompt": "You are a news reporter."}
        self._replies = [
            ("plan", json.dumps(persona)),
            ("plan", json.dumps(list(story.results)[1:], ensure_ascii=False)),  # It adds the topic itself.
            ("write", f"# {story.title}\n\n{story.body({})}"),
        ]

    def answer(self, request: BaseHTTPRequestHandler, body: bytes) -> None:
        asked = json.loads(body)
        role, text = self._replies[len(self.calls)]
        prompt = "".join(message["content"] for message in asked["messages"])
        self.calls.append(Call(role, prompt, time.monotonic()))
        time.sleep(LATENCY)
        usage = {"prompt_tokens": len(prompt) // 4, "completion_tokens": len(text) // 4}
        reply = {
            "id": "scripted",
            "model": asked["model"],
            "usage": usage | {"total_tokens": sum(usage.values())},
        }
        if not asked.get("stream"):
            choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
            whole = json.dumps(reply | {"choices": [choice]})
            return respond(request, 200, whole.encode(), {"Content-Type": "application/json"})
        pieces = [text[at : at + DELTA] for at in range(0, len(text), DELTA)]
        chunks = [
            {"id": "scripted", "choices": [{"index": 0, "delta": {"role": "assistant", "content": piece}}]}
            for piece in pieces
        ]
        chunks.append(reply | {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]})
        events = "".join(f"data: {each}\n\n" for each in [*map(json.dumps, chunks), "[DONE]"])
        return respond(request, 200, events.encode(), {"Content-Type": "text/event-stream"})


def one_after_another(calls: list[Call]) -> int:
    """The longest chain of calls in which each began after the last was answered."""
    count, answered = 0, 0.0
    for started in sorted(call.started for call in calls):
        if started >= answered:
            count, answered = count + 1, started + LATENCY
    return count
