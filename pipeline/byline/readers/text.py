"""Plain text."""

import re

from w3lib.encoding import html_to_unicode

from byline.readers import Document, Unreadable
from byline.source import Source
from byline.text.paragraphs import source_line, unwrapped, visible
from byline.text.passages import is_sentence
from byline.text.scripts import count_tokens

_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\ufffd]")
_ISO_2022_JP = "\x1b$B"
_SAMPLE = 4096
_LONGEST_TITLE = 60  # Tokens.


def read(document: Document) -> Source:
    text = draft(document)
    return Source(text, title=heading_of(text))


def draft(document: Document) -> str:
    return unwrapped(decode(document).splitlines())


def decode(document: Document) -> str:
    """As a browser would: it errs less than charset_normalizer on a few paragraphs of prose."""
    _, text = html_to_unicode(document.content_type, document.body, url=document.url)
    sample = text[:_SAMPLE]
    if len(_NOT_TEXT.findall(sample)) > max(8, len(sample) // 20) or _ISO_2022_JP in sample:
        raise Unreadable("not text, or in a rare encoding; save it as UTF-8")
    return visible(text)


def heading_of(text: str) -> str:
    """The first line, if it reads as a title."""
    first = text.strip().partition("\n")[0]
    return "" if is_sentence(source_line(first)) or count_tokens(first) > _LONGEST_TITLE else first
