"""The ledger: code gives each source its number, so a model cannot invent one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from byline.draft import Calculation
from byline.source import Source
from byline.text.passages import best_passages, passages


class Ledger:
    """`addresses` holds those that the user gave or a tool has shown. No other is ever opened.

    `shown` holds the passages that the writer has seen, by source number, in this and earlier versions.
    """

    def __init__(
        self,
        sources: Iterable[Source] = (),
        calculations: Iterable[Calculation] = (),
        addresses: Iterable[str] = (),
        shown: Mapping[int, Sequence[str]] | None = None,
    ) -> None:
        self.sources = dict(enumerate(sources, 1))
        self.calculations = list(calculations)
        self.addresses = set(addresses)
        self.shown = {number: tuple(texts) for number, texts in (shown or {}).items()}
        self._in_conversation: set[tuple[int, str]] = set()

    def enter(self, source: Source) -> int:
        """One address keeps one number. What more it brings, such as another excerpt, is added."""
        for number, known in self.sources.items():
            if (known.url, known.url or known.text) == (source.url, source.url or source.text):
                lines = set(known.text.splitlines())
                more = [line for line in source.text.splitlines() if line not in lines]
                is_snippet = known.snippet and source.snippet
                self.sources[number] = replace(known, text="\n".join([known.text, *more]), snippet=is_snippet)
                return number
        self.sources[len(self.sources) + 1] = source
        self.addresses.update(filter(None, [source.url]))
        return len(self.sources)

    def show(self, numbers: Iterable[int], query: str, budget: int) -> dict[int, list[str]]:
        """The best passages of these sources that the model has not yet been given."""
        unseen = {
            number: [
                text
                for text in passages(self.sources[number].text)
                if (number, text) not in self._in_conversation
            ]
            for number in numbers
        }
        chosen = dict(zip(unseen, best_passages(list(unseen.values()), query, budget), strict=True))
        for number, texts in chosen.items():
            self._in_conversation.update((number, text) for text in texts)
            if texts:
                self.shown[number] = tuple(dict.fromkeys([*self.shown.get(number, ()), *texts]))
        return chosen
