"""A strict, scripted Bedrock on 127.0.0.1. It speaks ConverseStream to the real boto3."""

import json
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from http.server import BaseHTTPRequestHandler
from itertools import chain
from urllib.parse import unquote

from byline.testing.converse import STATUSES, Cache, frame, objection_to
from byline.testing.judge import agreeable_judge, is_judge_request
from byline.testing.loopback import Loopback, respond
from byline.testing.script import Act, Asked, Break, Cue, Refuse, Say
from byline.text.scripts import count_tokens

_DELTA = 23  # Characters at a time: enough to split most tags.
_THOUGHT_SECONDS = 0.05
_RAN_OUT = Refuse("ValidationException", "The script has no reply left.")


def _agree(asked: Asked) -> str:
    return agreeable_judge(asked.message)


class Bedrock(Loopback):
    """Gives the cues in order, then `otherwise` for ever. The judge's requests go to `judge` instead.

    `asked` and `judged` list the requests. Past `quota` calls at once, one is throttled and only counted.
    With `tokens_a_second`, a reply streams at that rate.
    """

    def __init__(
        self,
        *cues: Cue,
        otherwise: Cue = _RAN_OUT,
        judge: Cue = _agree,
        latency: float = 0,
        quota: int | None = None,
        tokens_a_second: float | None = None,
    ) -> None:
        self.otherwise, self.judge, self.latency, self.quota = otherwise, judge, latency, quota
        self.tokens_a_second = tokens_a_second
        self.asked: list[Asked] = []
        self.judged: list[Asked] = []
        self.throttled = 0
        self._cues = deque(cues)
        self._cache = Cache()
        self._running = 0
        self._lock = threading.Lock()

    @property
    def environment(self) -> dict[str, str]:
        return {
            "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": self.url,
            "AWS_ACCESS_KEY_ID": "testing",
            "AWS_SECRET_ACCESS_KEY": "testing",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def script(self, *cues: Cue) -> None:
        self._cues.extend(cues)

    def answer(self, request: BaseHTTPRequestHandler, body: bytes) -> None:
        model, _, operation = request.path.removeprefix("/model/").rpartition("/")
        if operation != "converse-stream":
            return _refuse(request, Refuse("AccessDeniedException", "Only ConverseStream is allowed."))
        asked = Asked(unquote(model), json.loads(body))
        if objection := objection_to(asked):
            return _refuse(request, Refuse("ValidationException", objection))
        if (cue := self._admit(asked)) is None:
            return _refuse(request, Refuse())
        try:
            act: Act = cue(asked) if callable(cue) else cue
            act = Say(act) if isinstance(act, str) else act
            if not isinstance(act, Refuse):
                time.sleep(self.latency + (act.delay if isinstance(act, Say) else 0))
        finally:
            with self._lock:
                self._running -= 1
        if isinstance(act, Refuse):
            return _refuse(request, act)
        if isinstance(act, Break):
            return _break(request, asked, act)
        frames = self._frames(asked, act)
        chunks = frames if self.tokens_a_second else [b"".join(frames)]
        return _stream(request, chain(_opening(asked, act.thinking), chunks))

    def _admit(self, asked: Asked) -> Cue | None:
        with self._lock:
            if self.quota is not None and self._running >= self.quota:
                self.throttled += 1
                return None
            self._running += 1
            if is_judge_request(asked.system):
                self.judged.append(asked)
                return self.judge
            self.asked.append(asked)
            return self._cues.popleft() if self._cues else self.otherwise

    def _frames(self, asked: Asked, say: Say) -> Iterator[bytes]:
        if stops := [say.text.index(stop) for stop in asked.stops if stop in say.text]:
            say = replace(say, text=say.text[: min(stops)], stop_reason="stop_sequence")
        yield from _text_frames(say.text, self.tokens_a_second)
        yield frame("contentBlockStop", {"contentBlockIndex": 1})
        ending: dict[str, object] = {"stopReason": say.stop_reason}
        if say.category and "/delta/stop_details" in asked.body.get("additionalModelResponseFieldPaths", ()):
            ending["additionalModelResponseFields"] = {"delta": {"stop_details": {"category": say.category}}}
        yield frame("messageStop", ending)
        with self._lock:
            usage = self._cache.usage(asked, say.text)
        yield frame("metadata", {"usage": usage, "metrics": {"latencyMs": round(self.latency * 1000)}})


def _opening(asked: Asked, thinking: float = 0) -> Iterator[bytes]:
    def reasoning(**content: str) -> bytes:
        return frame("contentBlockDelta", {"contentBlockIndex": 0, "delta": {"reasoningContent": content}})

    display = asked.body.get("additionalModelRequestFields", {}).get("thinking", {}).get("display")
    summary = "Weighing the sources. " if display == "summarized" else ""
    yield frame("messageStart", {"role": "assistant"}) + reasoning(text=summary)
    for _ in range(round(thinking / _THOUGHT_SECONDS)):
        time.sleep(_THOUGHT_SECONDS)
        if summary:
            yield reasoning(text=summary)
    yield reasoning(signature="c2lnbmVk") + frame("contentBlockStop", {"contentBlockIndex": 0})


def pieces(text: str, tokens_a_second: float | None = None) -> Iterator[str]:
    """A reply as it streams. The pace is kept by the clock, so a late piece does not delay the next."""
    started, seconds = time.monotonic(), count_tokens(text) / tokens_a_second if tokens_a_second else 0
    for at in range(0, len(text), _DELTA):
        if (wait := started + seconds * min((at + _DELTA) / len(text), 1) - time.monotonic()) > 0:
            time.sleep(wait)
        yield text[at : at + _DELTA]


def _text_frames(text: str, tokens_a_second: float | None = None) -> Iterator[bytes]:
    for piece in pieces(text, tokens_a_second):
        yield frame("contentBlockDelta", {"contentBlockIndex": 1, "delta": {"text": piece}})


def _refuse(request: BaseHTTPRequestHandler, refusal: Refuse) -> None:
    headers = {"Content-Type": "application/json", "x-amzn-ErrorType": refusal.code}
    respond(request, STATUSES[refusal.code], json.dumps({"message": refusal.message}).encode(), headers)


def _stream(request: BaseHTTPRequestHandler, chunks: Iterable[bytes], is_whole: bool = True) -> None:
    request.send_response(200)
    request.send_header("Content-Type", "application/vnd.amazon.eventstream")
    request.send_header("Transfer-Encoding", "chunked")
    request.end_headers()
    for chunk in chain(chunks, [b""] if is_whole else []):
        request.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))


def _break(request: BaseHTTPRequestHandler, asked: Asked, fault: Break) -> None:
    frames = b"".join([*_opening(asked), *_text_frames(fault.text)])
    if fault.how.endswith("Exception"):
        frames += frame(fault.how, {"message": "The stream could not go on."})
    elif fault.how == "corrupt":
        frames = frames[:-1] + bytes([frames[-1] ^ 1])
    _stream(request, [frames], is_whole=fault.how not in ("cut", "stall"))
    if fault.how == "stall":
        request.rfile.read(1)
    request.close_connection = fault.how in ("cut", "stall")
