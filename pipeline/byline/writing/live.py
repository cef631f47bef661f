"""Turns the pieces of a streamed reply into the article's text, as it is written."""

import re

from byline.events import Event, Listener

_OPENS = re.compile(r"<final[ _-]?answer>.*?<body>\s*(?=\S)", re.IGNORECASE | re.DOTALL)
_CLOSES = re.compile(r"\s*</body>", re.IGNORECASE)
_MAY_CLOSE = re.compile(r"\s*(?:<[/bodyBODY]{0,5})?\Z")


class Live:
    """A listener. The text since the last `withdraw` is the draft that stands."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._sent: list[str] = []
        self._held, self._is_open, self._is_over = "", False, False

    def __call__(self, event: Event) -> None:
        if event.kind == "ask":
            self._withdraw()
            self._held, self._is_open, self._is_over = "", False, False
        elif event.kind != "token":
            self._listener(event)
        elif not self._is_over:
            self._hear(event.text)

    def settle(self, body: str) -> None:
        """For what was never streamed: a replayed reply, a repair by sentence, or an earlier draft."""
        if "".join(self._sent) != body:
            self._withdraw()
            self._send(body)

    def _hear(self, piece: str) -> None:
        self._held += piece
        if not self._is_open:
            if not (">" in self._held[-len(piece) - 16 :] and (opens := _OPENS.search(self._held))):
                return
            self._held, self._is_open = self._held[opens.end() :], True
            self._listener(Event("writing"))
        closes = _CLOSES.search(self._held)
        end = closes or _MAY_CLOSE.search(self._held)
        assert end
        self._send(self._held[: end.start()])
        self._held, self._is_over = self._held[end.start() :], bool(closes)

    def _send(self, text: str) -> None:
        if text:
            self._sent.append(text)
            self._listener(Event("text", text))

    def _withdraw(self) -> None:
        if self._sent:
            self._sent.clear()
            self._listener(Event("withdraw"))
