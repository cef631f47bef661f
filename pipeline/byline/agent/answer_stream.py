"""Turns the pieces of a streamed reply into the text of its answer, as it is written."""

import re

from byline.events import Event, Listener

_ANSWER = r"final[ _-]?answer"
_LONGEST_TAG = 16
_MAY_CLOSE = re.compile(rf"\s*(?:<[^<>]{{0,{_LONGEST_TAG}}})?\Z")


class AnswerStream:
    """A listener. The `text` events since the last `withdraw` add up to the answer that stands.

    With an `element`, such as `body`, only that part of the answer is sent, after a `writing` event.
    """

    def __init__(self, listener: Listener, element: str = "") -> None:
        self._listener, self._element = listener, element
        inner = f".*?<{element}>" if element else ""
        self._opens = re.compile(rf"<{_ANSWER}>{inner}\s*(?=\S)", re.IGNORECASE | re.DOTALL)
        self._closes = re.compile(rf"\s*</{element or _ANSWER}>", re.IGNORECASE)
        self._sent: list[str] = []
        self._unsent, self._is_open, self._is_over = "", False, False

    def __call__(self, event: Event) -> None:
        if event.kind == "ask":
            self._withdraw()
            self._unsent, self._is_open, self._is_over = "", False, False
        elif event.kind != "token":
            self._listener(event)
        elif not self._is_over:
            self._read(event.text)

    def finish(self, text: str) -> None:
        """Sends what was never streamed: a replayed reply, a repair by sentence, or an earlier draft."""
        if not text.startswith("".join(self._sent)):
            self._withdraw()
        self._send(text.removeprefix("".join(self._sent)))

    def _read(self, piece: str) -> None:
        self._unsent += piece
        if not self._is_open:
            has_new_tag = ">" in self._unsent[-len(piece) - _LONGEST_TAG :]
            if not (has_new_tag and (opens := self._opens.search(self._unsent))):
                return
            self._unsent, self._is_open = self._unsent[opens.end() :], True
            if self._element:
                self._listener(Event("writing"))
        closes = self._closes.search(self._unsent)
        end = closes or _MAY_CLOSE.search(self._unsent)
        assert end
        self._send(self._unsent[: end.start()])
        self._unsent, self._is_over = self._unsent[end.start() :], bool(closes)

    def _send(self, text: str) -> None:
        if text:
            self._sent.append(text)
            self._listener(Event("text", text))

    def _withdraw(self) -> None:
        if self._sent:
            self._sent.clear()
            self._listener(Event("withdraw"))
