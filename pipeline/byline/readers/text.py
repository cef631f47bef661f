"""Plain text."""

from byline.readers import Document
from byline.source import Source
from byline.text import decoding
from byline.text.paragraphs import source_line, unwrapped, visible
from byline.text.passages import is_sentence
from byline.text.scripts import count_tokens

_LONGEST_TITLE = 60  # Tokens.


def read(document: Document) -> Source:
    text = draft(document)
    return Source(text, title=heading_of(text))


def draft(document: Document) -> str:
    return unwrapped(decode(document).splitlines())


def decode(document: Document) -> str:
    return visible(decoding.decode(document.body))


def heading_of(text: str) -> str:
    """The first line, if it reads as a title."""
    first = text.strip().partition("\n")[0]
    return "" if is_sentence(source_line(first)) or count_tokens(first) > _LONGEST_TITLE else first
