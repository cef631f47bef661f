"""Plain text."""

from byline.readers import Document
from byline.readers.head import with_head
from byline.source import Source
from byline.text import decoding
from byline.text.paragraphs import unwrapped, visible


def read(document: Document) -> Source:
    return with_head(Source(draft(document)))


def draft(document: Document) -> str:
    return unwrapped(decode(document).splitlines())


def decode(document: Document) -> str:
    return visible(decoding.decode(document.body))
