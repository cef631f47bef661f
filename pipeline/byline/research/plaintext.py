"""Plain text, in any encoding."""

from charset_normalizer import from_bytes

from byline.research.extraction import Document, Unreadable
from byline.research.paragraphs import one_line, unwrapped
from byline.source import Source
from byline.text.passages import is_sentence
from byline.text.scripts import count_tokens

_LONGEST_TITLE = 60  # Tokens.


def read(document: Document) -> Source:
    text = draft(document)
    return Source(text, title=heading_of(text))


def draft(document: Document) -> str:
    return unwrapped(decode(document.body).splitlines())


def decode(body: bytes) -> str:
    if (match := from_bytes(body).best()) is None:
        raise Unreadable("not text in any known encoding")
    return str(match)


def heading_of(text: str) -> str:
    """The first line, if it reads as a title."""
    first = text.strip().partition("\n")[0]
    return "" if is_sentence(one_line(first)) or count_tokens(first) > _LONGEST_TITLE else first
