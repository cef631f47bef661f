"""Blocks as a flat run of paragraphs and tables, for the formats that cannot nest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from byline.render.prose import Block, TextRun, words_of

_LEAST_FOR_CONTENTS = 5  # Sections.


@dataclass(frozen=True)
class Paragraph:
    """`level` is a heading's rank, or the count of lists around it. An item has a number or a bullet."""

    kind: Literal["text", "heading", "item", "quote", "code", "source"]
    runs: tuple[TextRun, ...]
    level: int = 0
    number: int | None = None


@dataclass(frozen=True)
class Table:
    """The first row is the header."""

    rows: tuple[tuple[tuple[TextRun, ...], ...], ...]


def contents_of(blocks: Sequence[Block]) -> dict[int, str]:
    """Each section's heading by its place among the blocks, if there are enough for a table of contents."""
    headings = {
        at: words_of([run for run in block.runs if not run.cites])
        for at, block in enumerate(blocks)
        if block.tag == "h2"
    }
    return headings if len(headings) >= _LEAST_FOR_CONTENTS else {}


def outline(blocks: Sequence[Block], level: int = 0, is_quoted: bool = False) -> Iterator[Paragraph | Table]:
    for block in blocks:
        match block.tag:
            case "ul" | "ol":
                for number, item in enumerate(block.children, block.start):
                    parts = list(outline(item.children, level + 1, is_quoted))
                    if parts and isinstance(first := parts[0], Paragraph) and first.kind in ("text", "quote"):
                        parts[0] = replace(first, kind="item", number=number if block.tag == "ol" else None)
                    yield from parts
            case "blockquote":
                yield from outline(block.children, level, is_quoted=True)
            case "table":
                rows = [row for section in block.children for row in section.children]
                yield Table(tuple(tuple(cell.runs for cell in row.children) for row in rows))
            case "pre":
                yield Paragraph("code", block.runs, level)
            case "h2" | "h3" | "h4" | "h5" | "h6":
                yield Paragraph("heading", block.runs, int(block.tag[1]) - 1)
            case "p" | "":
                yield Paragraph("quote" if is_quoted else "text", block.runs, level)
