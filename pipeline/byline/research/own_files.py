"""Telling byline's own files from sources. An earlier draft would otherwise be evidence for the next."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

from byline.job import Version
from byline.readers import Document, Unreadable
from byline.readers.files import read_bytes
from byline.readers.office import open_archive
from byline.render.labels import in_every_language
from byline.store import Store
from byline.text.decoding import decode

# The store has an empty file here for each article and each batch's sheet, named by its fingerprint.
FINGERPRINTS = "own/"

_HEAD = 4096
_MARK_IN_HEAD = {
    "html": re.compile(
        rb"""<meta name=["']?generator["']? content=["']?byline\b|>Row</th><th>Status</th><th>Article<"""
    ),
    "eml": re.compile(rb"^X-Mailer: byline\b", re.MULTILINE),
    "csv": re.compile(rb"\A\W{0,4}row\W{1,3}id\W{1,3}topic\W{1,3}status\W{1,3}title\W{1,3}file\W"),
}
_MARK_IN_PART = {
    "docx": ("word/styles.xml", b'"byline Notice"'),
    "pptx": ("docProps/core.xml", b">byline</dc:identifier>"),
}
_NOTICES = ("digest", "review_means", "approved_means", "paused_means", "unchecked_means", "ready_means")
_ADDRESS = re.compile(r"https?://[!-~]+")
_NOT_A_LETTER = re.compile(r"[\W\d_]+")
_LONGEST_ARTICLE = 500_000  # Characters.


def has_marks(document: Document, kind: str, text: str) -> bool:
    """Whether a file, which reads as `text`, holds something that only byline writes."""
    if kind in _MARK_IN_HEAD and _MARK_IN_HEAD[kind].search(document.body[:_HEAD]):
        return True
    if kind in _MARK_IN_PART:
        part, mark = _MARK_IN_PART[kind]
        archive = open_archive(document.body)
        if part in archive.NameToInfo and mark in archive.read(part):
            return True
    if len(text) > _LONGEST_ARTICLE:
        return False
    if any(f"{notice}\n" in f"{text}\n" for notice in in_every_language(*_NOTICES)):
        return True
    may_list = kind in ("text", "markdown") and b"[1]" in document.body
    return may_list and bool(_source_list().search(decode(document.body)))


def _source_list() -> re.Pattern[str]:
    heading, undated = ("|".join(in_every_language(name)) for name in ("sources", "undated"))
    return re.compile(
        rf"^(?:## )?(?:{heading})\s+(?:- )?\[1\] .* — .*(?:\d{{4}}-\d\d-\d\d|{undated})", re.MULTILINE
    )


def text_fingerprints(text: str) -> list[str]:
    """Of a file's text, with and without its first line, which may be the title."""
    return [] if len(text) > _LONGEST_ARTICLE else [_fingerprint(text), _fingerprint(text.partition("\n")[2])]


def article_fingerprint(version: Version) -> str | None:
    """Clean copy has no marks. There is none for another's draft, or for a text that is also a source's."""
    found = _fingerprint(version.article.body)
    as_short = (each.text for each in version.sources if len(each.text) < 2 * len(version.article.body) + 300)
    is_source = any(found in text_fingerprints(text) for text in as_short)
    return None if version.is_imported or is_source or found == _fingerprint("") else found


def remember_sheet(store: Store, path: Path) -> None:
    """A batch's list of topics would match every one of its searches."""
    with suppress(Unreadable):
        store.write(FINGERPRINTS + hashlib.sha256(read_bytes(path)).hexdigest(), b"")


def fingerprints_in(store: Store) -> set[str]:
    return {name.removeprefix(FINGERPRINTS) for name in store.names(FINGERPRINTS)}


def _fingerprint(text: str) -> str:
    """Of the letters alone, which neither markup nor a change of format alters."""
    return hashlib.sha256(_NOT_A_LETTER.sub("", _ADDRESS.sub("", text)).encode()).hexdigest()
