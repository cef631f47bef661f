"""From the bytes of a page or a file to a Source. A kind of document is one file here, and one line below."""

from dataclasses import dataclass, replace
from pkgutil import resolve_name

from byline.research.paragraphs import one_line, tidy
from byline.source import Source

# By name, since each brings a heavy library with it.
READERS = {
    "text": "byline.research.plaintext:read",
    "markdown": "byline.research.markdown:read",
    "html": "byline.research.html:read",
    "pdf": "byline.research.pdf:read",
    "docx": "byline.research.docx:read",
}
ENDINGS = {
    ".txt": "text",
    ".text": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".pdf": "pdf",
    ".docx": "docx",
}
_LONGEST_NAME = 300


class Unreadable(Exception):
    """Says why, in a few words."""


@dataclass(frozen=True)
class Document:
    body: bytes
    url: str
    content_type: str = ""


def extract(document: Document, kind: str) -> Source:
    read = resolve_name(READERS[kind])
    try:
        source: Source = read(document)
    except Unreadable:
        raise
    except Exception as error:  # A parser may fail in any way at all on a damaged file.
        raise Unreadable(f"damaged, or not {kind} ({type(error).__name__})") from error
    if not (text := tidy(source.text)):
        raise Unreadable("no main text")
    title, publisher = (one_line(name)[:_LONGEST_NAME] for name in (source.title, source.publisher))
    return replace(source, text=text, title=title, publisher=publisher, url=document.url)
