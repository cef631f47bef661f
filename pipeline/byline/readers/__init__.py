"""From the bytes of a page or a file to a Source. A kind of document is one file here, and one line below."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from types import ModuleType

from byline.source import Source
from byline.text.decoding import NotText
from byline.text.paragraphs import source_line, tidy, visible

# Modules with a `read` and a `draft`. By name, since each brings a heavy library with it.
READERS = {
    "text": "byline.readers.text",
    "markdown": "byline.readers.markdown",
    "html": "byline.readers.html",
    "pdf": "byline.readers.pdf",
    "docx": "byline.readers.docx",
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


def load_reader(kind: str) -> ModuleType:
    return import_module(READERS[kind])


def extract(document: Document, kind: str) -> Source:
    reader = load_reader(kind)
    with _parsing(kind):
        source: Source = reader.read(document)
    if not (text := tidy(source.text)):
        raise Unreadable("no main text")
    title, publisher = (source_line(name)[:_LONGEST_NAME] for name in (source.title, source.publisher))
    return replace(source, text=text, title=title, publisher=publisher, url=document.url)


def extract_draft(document: Document, kind: str) -> str:
    """All that it says, as Markdown, with its citation marks and no paragraph wrapped."""
    reader = load_reader(kind)
    with _parsing(kind):
        text = visible(reader.draft(document)).strip()
    if not text:
        raise Unreadable("no text")
    return text


@contextmanager
def _parsing(kind: str) -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except NotText as error:
        raise Unreadable(str(error)) from error
    except Exception as error:  # A parser may fail in any way at all on a damaged file.
        raise Unreadable(f"damaged, or not {kind} ({type(error).__name__})") from error
