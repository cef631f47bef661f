"""A report's outline: as the model gives it, as an editor writes it, and as a finished report shows it."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from byline.brief import Section
from byline.errors import UsageError
from byline.text.citations import without_citations
from byline.text.lines import one_line
from byline.text.markdown import Block, parse, plain

MOST_SECTIONS = 20
Outline = tuple[Section, ...]

_LONGEST_HEADING, _LONGEST_NOTES = 200, 2000
_OUTLINE = re.compile(r"<outline>(.*?)</outline>", re.IGNORECASE | re.DOTALL)
_SECTION = re.compile(r"<section\b([^<>]{0,100})>", re.IGNORECASE)
_SHARE = re.compile(r"""share ?= ?["']?(\d{1,5}(?:\.\d{1,3})?)""", re.IGNORECASE)
_HEADING = re.compile(r"<heading>([^<]*)", re.IGNORECASE)
_COVERS = re.compile(r"<covers>([^<]*)", re.IGNORECASE)
_TYPED_SHARE = re.compile(r" ?[(（][×x](\d{1,5}(?:\.\d{1,3})?)[)）]$")
_WIDEST_RATIO = 10  # No share is less than a tenth of the largest.


def outline_in(reply: str) -> Outline:
    """Empty unless the reply holds a whole one. Sections past the limit are dropped."""
    found = _OUTLINE.search(reply.rpartition("</Summary>")[2]) or _OUTLINE.search(reply[:100_000])
    _, *parts = _SECTION.split(found[1]) if found else [""]
    sections = (
        Section(
            _text(_HEADING, content),
            _text(_COVERS, content),
            float(share[1]) if (share := _SHARE.search(attributes)) else 1,
        )
        for attributes, content in zip(parts[::2], parts[1::2], strict=True)
    )
    return _tidied(sections)[:MOST_SECTIONS]


def read_outline(path: Path) -> Outline:
    """The sections are the headings of its top level, under any title, or else the items of a list."""
    from byline.readers.files import read_draft
    from byline.render.md_reader import read_back

    text = read_draft(path)
    # A title has been taken off by then, unless it is the first of several headings like it.
    if sum(block.tag == "h1" for block in parse(text)) < 2:
        text = read_back(text).body
    outline = _tidied(_typed_sections(text))
    if not outline:
        raise UsageError(f"{path} holds no section. Begin each with a heading, such as ## Costs.")
    if len(outline) > MOST_SECTIONS:
        raise UsageError(
            f"{path} has {len(outline)} sections, over the limit of {MOST_SECTIONS}. Merge some."
        )
    return outline


def as_markdown(outline: Outline) -> str:
    """What `read_outline` reads."""
    return "\n\n".join(
        f"## {each.heading}{f' (×{each.share:g})' * (each.share != 1)}\n\n{each.covers}".strip()
        for each in outline
    )


def split_report(body: str) -> tuple[str, list[tuple[str, str]]]:
    """The opening, and each section's heading and text."""
    return _under_headings(body, "h2")


def join_report(opening: str, sections: Iterable[tuple[str, str]]) -> str:
    parts = (opening, *(f"## {heading}\n\n{text}" for heading, text in sections if text.strip()))
    return "\n\n".join(filter(None, parts))


def as_section_text(body: str, heading: str) -> str:
    """Without its own heading, which is the outline's, and with any others below that level."""
    lines = body.split("\n")
    for block in parse(body):
        if block.tag in ("h1", "h2", "h3"):
            words = _words(lines, block)
            is_its_own = block.lines.start == 0 and (
                block.tag != "h3" or words.casefold() == heading.casefold()
            )
            inner = lines[block.lines.start].lstrip("# ")
            lines[block.lines.start : block.lines.stop] = [
                "" if is_its_own else f"### {inner}",
                *[""] * (len(block.lines) - 1),
            ]
    return "\n".join(lines).strip()


def _typed_sections(text: str) -> Iterator[Section]:
    blocks, lines = parse(text), text.split("\n")
    if levels := [block.tag for block in blocks if re.fullmatch(r"h\d", block.tag)]:
        typed = _under_headings(text, min(levels))[1]
    else:
        items = (
            lines[item.lines.start : item.lines.stop]
            for block in blocks
            if block.tag in ("ul", "ol")
            for item in block.children
        )
        typed = [(plain(first), "\n".join(map(str.strip, rest))) for first, *rest in items]
    for heading, notes in typed:
        share = _TYPED_SHARE.search(heading)
        yield Section(_TYPED_SHARE.sub("", heading), notes, float(share[1]) if share else 1)


def _under_headings(text: str, tag: str) -> tuple[str, list[tuple[str, str]]]:
    lines = text.split("\n")
    headings = [block for block in parse(text) if block.tag == tag]
    starts = [*(block.lines.start for block in headings), len(lines)]
    sections = [
        (_words(lines, block), "\n".join(lines[block.lines.stop : end]).strip())
        for block, end in zip(headings, starts[1:], strict=True)
    ]
    return "\n".join(lines[: starts[0]]).strip(), sections


def _words(lines: Sequence[str], heading: Block) -> str:
    return plain(lines[heading.lines.start]).strip()


def _text(element: re.Pattern[str], content: str) -> str:
    found = element.search(content)
    return html.unescape(found[1]) if found else ""


def _tidied(sections: Iterable[Section]) -> Outline:
    """A heading stands once. Marks go, since each section numbers its own sources."""
    by_heading: dict[str, Section] = {}
    for each in sections:
        heading = one_line(without_citations(each.heading)).strip("#* ")[:_LONGEST_HEADING]
        covers = without_citations(each.covers).strip()
        if same := by_heading.get(heading.casefold()):
            covers = f"{same.covers}\n{covers}".strip()
        if heading:
            by_heading[heading.casefold()] = Section(heading, covers[:_LONGEST_NOTES], each.share or 1)
    least = max((each.share for each in by_heading.values()), default=0) / _WIDEST_RATIO
    return tuple(Section(each.heading, each.covers, max(each.share, least)) for each in by_heading.values())
