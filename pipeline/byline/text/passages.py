"""Cutting a source into passages, and choosing those worth a model's attention."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from byline.text.ranking import Index
from byline.text.scripts import KANJI, count_tokens
from byline.text.sentences import sentence_spans, sentences
from byline.text.terms import terms

_Place = tuple[int, int]  # A page, and a position in it.

_WHOLE_UP_TO = 300  # Tokens. A longer paragraph would crowd out the rest, so it is cut between sentences,
_PIECE = 150  # into pieces of about this many.
_HEADING = 25
_HALVED_AFTER = 300  # Tokens from a match.
_READ_CLOSELY = 40  # Passages.
_KANJI = re.compile(f"[{KANJI}]")
_ENDS_SENTENCE = re.compile(r"""[。．！？.!?]["'”’」』）)]*$""")


def is_sentence(text: str) -> bool:
    """As opposed to a heading, a caption or a row of a table."""
    return bool(_ENDS_SENTENCE.search(text[-8:]))


def passages(text: str) -> list[str]:
    """A passage is a paragraph, with any headings or short rows that lead up to it."""
    found: list[str] = []
    held: list[str] = []
    size = 0
    for line in text.splitlines():
        for piece in _pieces(line.strip()):
            held.append(piece)
            tokens = count_tokens(piece)
            size += tokens
            if is_sentence(piece) or tokens > _HEADING or size > _PIECE // 2:
                found.append("\n".join(held))
                held, size = [], 0
    return [*found, "\n".join(held)] if held else found


def _pieces(paragraph: str) -> Iterator[str]:
    if count_tokens(paragraph) <= _WHOLE_UP_TO:
        yield from filter(None, [paragraph])
        return
    start = 0
    for _, end in sentence_spans(paragraph):
        tokens = count_tokens(paragraph[start:end])
        if tokens >= _PIECE or end == len(paragraph):
            # Text with no full stops is cut anywhere.
            width = end - start if tokens <= _WHOLE_UP_TO else (end - start) * _PIECE // tokens
            yield from (paragraph[at : min(at + width, end)].strip() for at in range(start, end, width))
            start = end


def best_passages(pages: Sequence[Sequence[str]], query: str, budget: int) -> list[list[str]]:
    """Of each page's passages, those that best answer `query` within `budget` tokens, in page order."""
    places = [(page, position) for page, texts in enumerate(pages) for position in range(len(texts))]
    costs = {(page, position): count_tokens(pages[page][position]) for page, position in places}
    scores = _scores({(page, position): pages[page][position] for page, position in places}, query)
    ranked = list(scores)
    best_of_page = {page: (page, position) for page, position in reversed(ranked)}
    # Every page is heard once, and its opening says what it is about.
    firsts = [best_of_page.get(page, (page, 0)) for page, texts in enumerate(pages) if texts]
    openings = [(page, 0) for page in sorted(best_of_page)]
    worth = _with_context(scores, costs)
    rest = sorted(places, key=lambda place: (-worth[place], place[1]))
    best = ranked[: 1 + 2 * len(pages)]

    kept: set[_Place] = set()
    for place in dict.fromkeys([*ranked[:1], *firsts, *best, *openings, *rest]):
        if costs[place] <= budget:
            kept.add(place)
            budget -= costs[place]
    return [[text for at, text in enumerate(texts) if (page, at) in kept] for page, texts in enumerate(pages)]


def _scores(texts: Mapping[_Place, str], query: str) -> dict[_Place, float]:
    """Best first. A passage also earns its best sentence's score, which its length would otherwise drown."""
    places = list(texts)
    scores = {places[row]: score for row, score in _matches(texts.values(), query).items()}
    parts = [(place, text) for place in list(scores)[:_READ_CLOSELY] for text in sentences(texts[place])]
    worst_first = reversed(_matches((text for _, text in parts), query).items())
    for place, score in {parts[row][0]: score for row, score in worst_first}.items():
        scores[place] += score
    return dict(sorted(scores.items(), key=lambda each: -each[1]))


def _matches(texts: Iterable[str], query: str) -> dict[int, float]:
    return Index(texts, split=_terms_and_kanji).search(query)


def _terms_and_kanji(text: str) -> list[str]:
    """A kanji is close to a word's stem: by it, 値上げ finds 値を上げる."""
    return terms(text) + _KANJI.findall(text)


def _with_context(scores: Mapping[_Place, float], costs: Mapping[_Place, int]) -> dict[_Place, float]:
    """A match lends worth to what stands near it, less with distance.

    Many pages, Japanese ones above all, give each sentence a line. The next line names no subject and
    matches no query, yet it is often the one with the figure or the reservation.
    """
    worth = {place: scores.get(place, 0.0) for place in costs}
    for step, places in ((-1, list(costs)), (1, list(costs)[::-1])):
        for page, position in places:
            lent = worth.get((page, position + step), 0) * 0.5 ** (costs[page, position] / _HALVED_AFTER)
            worth[page, position] = max(worth[page, position], lent)
    return worth
