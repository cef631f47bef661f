"""Markdown, without its markup."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import pairwise

from byline.readers import Document, load_reader
from byline.readers.dates import read_date
from byline.readers.text import decode
from byline.source import Link, Source, is_web
from byline.text.citations import MARK
from byline.text.markdown import WRAP, Block, TextRun, front_matter, parse, parse_document, walk
from byline.text.scripts import join
from byline.text.tables import table_lines

_COMMENT = re.compile(r"<!--.*?(?:-->|$)", re.DOTALL)
_LONE_TAG = re.compile(r"\s*<(/?)(div|section|span|del|s|strike)\b[^<>]*>\s*", re.IGNORECASE)
_FOOTNOTE = re.compile(r"\[\^[\w-]+\]:?")  # CommonMark knows none.
# An entry in a list of sources, which has to keep its line.
_ENTRY = re.compile(
    r"\[[^\[\]]+\]:|\\?[\[(【]\d+.*https?://|.*https?://[^\s()]+$|\W*(?:Sources?|出典)\W*[:：]"
)


def read(document: Document) -> Source:
    fields, text = _fields_and_text(document)
    blocks = parse_document(text)
    headings = (_words(block.runs) for block in blocks if block.is_heading)
    runs = (run for block in walk(blocks) for run in block.runs)
    return Source(
        "\n".join(_lines(blocks)),
        title=fields.get("title") or next(headings, ""),
        published=read_date(fields.get("date") or fields.get("published")),
        links=tuple(Link(run.text, run.link) for run in runs if is_web(run.link)),
    )


def draft(document: Document) -> str:
    fields, text = _fields_and_text(document)
    lines = text.split("\n")
    for block in reversed(list(walk(parse(text)))):
        paragraph = lines[block.lines.start : block.lines.stop]
        is_list_of_sources = any(re.match(MARK, line) for line in paragraph[:1]) or any(
            map(_ENTRY.match, paragraph)
        )
        if block.tag in ("p", "") and not is_list_of_sources:
            lines[block.lines.start : block.lines.stop] = [_rejoined(paragraph)]
    text = "\n".join(lines).strip()
    return f"# {fields['title']}\n\n{text}" if fields.get("title") and not text.startswith("# ") else text


def _fields_and_text(document: Document) -> tuple[Mapping[str, str], str]:
    return front_matter("\n".join(decode(document).splitlines()))


def _rejoined(lines: list[str]) -> str:
    return join([lines[0].rstrip(), *(line.lstrip("> \t").rstrip() for line in lines[1:])])


def _lines(blocks: Sequence[Block], around: tuple[str, ...] = ()) -> Iterator[str]:
    """`around` holds the tags that earlier blocks have left open, which may hide or strike out these."""
    for block in blocks:
        if block.tag == "html" and (tag := _LONE_TAG.fullmatch(block.text)):
            around = around[:-1] if tag[1] else (*around, tag[0].strip())
        elif block.tag == "html":
            around = around[:-1] if block.text.count("</div>") > block.text.count("<div") else around
            yield from _shown("".join(around) + block.text)
        elif block.tag == "table":
            rows = [row.children for section in block.children for row in section.children]
            yield from table_lines(
                ([_words(cell.runs, around) for cell in row] for row in rows), heading_rows=1
            )
        elif block.tag == "pre":
            yield block.text
        else:
            yield _words(block.runs, around)
            yield from _lines(block.children, around)


def _words(runs: Sequence[TextRun], around: tuple[str, ...] = ()) -> str:
    # What is struck out is no longer said.
    runs = [run for run in runs if "<s>" not in run.inside]
    pieces = [_piece(run, before) for before, run in pairwise([TextRun(""), *runs])]
    if not (around or any(run.inside for run in runs)):
        return _unwrapped("".join(pieces))
    tagged = (_within(run.inside, escape(piece)) for run, piece in zip(runs, pieces, strict=True))
    return "\n".join(_shown(_within(around, _unwrapped("".join(tagged)).replace("\n", "<br>"))))


def _piece(run: TextRun, before: TextRun) -> str:
    """A footnote's mark goes, and so does a linked number that would join the word before it."""
    is_mark = run.link and run.text.isdecimal() and re.search(r"[A-Za-z\d.]$", before.text)
    text = run.text.removeprefix(":") if _FOOTNOTE.fullmatch(before.text) else run.text
    return "" if is_mark else _FOOTNOTE.sub("", text)


def _unwrapped(text: str) -> str:
    return join(text.split(WRAP))


def _within(tags: Sequence[str], markup: str) -> str:
    names = (re.split(r"[\s>]", tag[1:])[0] for tag in reversed(tags))
    return "".join(tags) + markup + "".join(f"</{name}>" for name in names)


def _shown(markup: str) -> list[str]:
    """By the rules for a page: raised text, struck text, hidden text and tables."""
    if not re.sub(r"<[^<>]*>", "", _COMMENT.sub("", markup)).strip():
        return []
    return list(load_reader("html").fragment_lines(markup))
