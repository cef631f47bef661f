"""Cutting a source into passages, and choosing those worth a model's attention."""

import re
from collections.abc import Iterator, Sequence

from byline.text.ranking import Index
from byline.text.scripts import count_tokens
from byline.text.sentences import sentence_spans

_WHOLE_UP_TO = 600  # Tokens. A longer paragraph is cut between sentences,
_PIECE = 250  # into pieces of about this many.
_HEADING = 25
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
    scores = Index(text for texts in pages for text in texts).search(query)
    ranked = [places[row] for row in scores]
    best_of_page = {page: (page, position) for page, position in reversed(ranked)}
    # Every page is heard once, and its opening says what it is about. Room left over goes to early passages.
    firsts = [best_of_page.get(page, (page, 0)) for page, texts in enumerate(pages) if texts]
    openings = [(page, 0) for page in sorted(best_of_page)]
    rest = sorted(places, key=lambda place: place[1])

    kept: set[tuple[int, int]] = set()
    for page, position in dict.fromkeys([*ranked[:1], *firsts, *ranked[:3], *openings, *ranked, *rest]):
        cost = count_tokens(pages[page][position])
        if cost <= budget:
            kept.add((page, position))
            budget -= cost
    return [[text for at, text in enumerate(texts) if (page, at) in kept] for page, texts in enumerate(pages)]
