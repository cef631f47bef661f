"""One of the user's own files, as a source."""

from dataclasses import replace
from pathlib import Path

from byline.errors import UsageError
from byline.research.extraction import ENDINGS, Document, Unreadable, extract
from byline.research.paragraphs import one_line
from byline.source import Source

MOST_FILE_MB = 50
KINDS = "text, Markdown, HTML, PDF or docx"


def read_file(path: Path) -> Source:
    try:
        return source_in(path)
    except Unreadable as error:
        raise UsageError(f"Cannot read {path}: {error}. Give a {KINDS} file that holds text.") from error


def source_in(path: Path) -> Source:
    """Raises Unreadable, which does not name the file."""
    try:
        refuse_if_too_large(path)
        if not path.is_file():
            raise Unreadable("not a file")
        if not has_known_ending(path):
            raise Unreadable(f"its name ends in none of {', '.join(ENDINGS)}")
        document = Document(path.read_bytes(), path.absolute().as_uri())
    except OSError as error:
        raise Unreadable(cause_of(error)) from error
    source = extract(document, ENDINGS[path.suffix.lower()])
    return replace(source, title=source.title or one_line(path.stem), publisher=one_line(path.name))


def has_known_ending(path: Path) -> bool:
    return path.suffix.lower() in ENDINGS


def refuse_if_too_large(path: Path) -> None:
    if path.stat().st_size > MOST_FILE_MB * 2**20:
        raise UsageError(f"{path} is over the limit of {MOST_FILE_MB} MB a file. Split it, or leave it out.")


def cause_of(error: OSError) -> str:
    return (error.strerror or type(error).__name__).lower()
