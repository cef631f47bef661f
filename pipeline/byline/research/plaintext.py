"""Plain text."""

from charset_normalizer import from_bytes

from byline.research.extraction import Document, Unreadable
from byline.research.paragraphs import one_line, unwrapped, visible
from byline.source import Source
from byline.text.passages import is_sentence
from byline.text.scripts import count_tokens

# Given every encoding to choose from, it takes £3 in an English file for the Polish Ł3.
_ENCODINGS = [
    "utf_8",
    "utf_16",
    "utf_16_le",
    "utf_16_be",
    "utf_32",
    "cp932",
    "euc_jp",
    "iso2022_jp",
    "cp1252",
]
_LONGEST_TITLE = 60  # Tokens.


def read(document: Document) -> Source:
    text = draft(document)
    return Source(text, title=heading_of(text))


def draft(document: Document) -> str:
    return unwrapped(decode(document).splitlines())


def decode(document: Document) -> str:
    if (match := from_bytes(document.body, cp_isolation=_ENCODINGS).best()) is None:
        raise Unreadable("not text in Unicode or in a Japanese or Western encoding")
    return visible(str(match))


def heading_of(text: str) -> str:
    """The first line, if it reads as a title."""
    first = text.strip().partition("\n")[0]
    return "" if is_sentence(one_line(first)) or count_tokens(first) > _LONGEST_TITLE else first
