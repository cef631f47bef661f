"""Markdown, without its markup."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import unescape

from byline.readers import Document
from byline.readers.dates import read_date
from byline.readers.text import decode
from byline.source import Link, Source, is_web
from byline.text.citations import MARK
from byline.text.markdown import WRAP, Block, TextRun, front_matter, parse, parse_document, walk
from byline.text.scripts import join
from byline.text.tables import table_lines

_TAG = re.compile(r"<!--.*?(?:-->|$)|<(script|style)\b.*?(?:</\1>|$)|<[^<>]*>", re.DOTALL | re.IGNORECASE)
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
        "\n".join(line for block in blocks for line in _lines(block)),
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


def _lines(block: Block) -> Iterator[str]:
    match block.tag:
        case "table":
            rows = [row.children for section in block.children for row in section.children]
            yield from table_lines(([_words(cell.runs) for cell in row] for row in rows), heading_rows=1)
        case "pre":
            yield block.text
        case "html":
            yield unescape(_TAG.sub(" ", block.text))
        case _:
            yield _words(block.runs)
            for child in block.children:
                yield from _lines(child)


def _words(runs: Sequence[TextRun]) -> str:
    text = "".join(
        run.text for run in runs if "<s>" not in run.inside
    )  # What is struck out is no longer said.
    return join(_FOOTNOTE.sub("", text).split(WRAP))
