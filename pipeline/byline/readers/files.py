"""One of the user's own files, as a source or as a draft to check."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from byline.errors import UsageError
from byline.readers import ENDINGS, Document, Unreadable, extract, extract_draft
from byline.source import Source
from byline.text.paragraphs import source_line

MOST_FILE_MB = 50
MOST_DRAFT_MB = 1
KINDS = "text, Markdown, HTML, PDF, docx, xlsx, csv, pptx or eml"


def read_file(path: Path) -> Source:
    with _naming(path):
        return source_in(path)


def read_draft(path: Path) -> str:
    """As Markdown, a paragraph a line, with its headings and its citation marks."""
    with _naming(path):
        return _draft_in(*_open(path), path)


def read_piped_draft(stream: BinaryIO) -> str:
    name = "standard input"
    with _naming(name):
        return _draft_in(Document(stream.read(MOST_DRAFT_MB * 2**20 + 1), ""), "markdown", name)


def _draft_in(document: Document, kind: str, name: Path | str) -> str:
    too_long = UsageError(f"The draft in {name} is over the limit of {MOST_DRAFT_MB} MB. Check it in parts.")
    # The other kinds may be large by their pictures alone.
    if kind in ("text", "markdown") and len(document.body) > MOST_DRAFT_MB * 2**20:
        raise too_long
    text = extract_draft(document, kind)
    if len(text.encode()) > MOST_DRAFT_MB * 2**20:
        raise too_long
    return text


def source_in(path: Path) -> Source:
    """Raises Unreadable, which does not name the file."""
    source = extract(*_open(path))
    return replace(source, title=source.title or source_line(path.stem), publisher=source_line(path.name))


def has_known_ending(path: Path) -> bool:
    return path.suffix.lower() in ENDINGS


def refuse_if_too_large(path: Path) -> None:
    if path.stat().st_size > MOST_FILE_MB * 2**20:
        raise UsageError(f"{path} is over the limit of {MOST_FILE_MB} MB a file. Split it, or leave it out.")


def cause_of(error: OSError) -> str:
    return (error.strerror or type(error).__name__).lower()


def _open(path: Path) -> tuple[Document, str]:
    try:
        refuse_if_too_large(path)
        if not path.is_file():
            raise Unreadable("not a file")
        if not has_known_ending(path):
            raise Unreadable(f"its name ends in none of {', '.join(ENDINGS)}")
        return Document(path.read_bytes(), path.absolute().as_uri()), ENDINGS[path.suffix.lower()]
    except OSError as error:
        raise Unreadable(cause_of(error)) from error


@contextmanager
def _naming(path: Path | str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise UsageError(f"Cannot read {path}: {error}. Give a {KINDS} file that holds text.") from error
