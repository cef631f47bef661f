"""Finding the tables in a text, whoever wrote it."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile, zip_longest

from byline.text.scripts import count_tokens
from byline.text.sentences import sentences
from byline.text.tables.aligned import aligned_block, end_of_aligned, may_be_label
from byline.text.tables.block import Block
from byline.text.tables.delimited import delimited_block, end_of_delimited
from byline.text.tables.headings import (
    MOST_LEVELS,
    column_headings,
    has_figures,
    is_new_heading,
)
from byline.text.tables.notation import Unit, has_scale, is_bare_scale, is_figure, is_unit, is_year, unit_in
from byline.text.tables.table import Row, Table

_LINES_ABOVE = 4  # In which a caption and a unit are looked for.
_LONGEST_CAPTION = 60  # Tokens.
_NOTE = re.compile(r"\W{0,2}(?:notes?\b|sources?:|注|出[所典])|[*※]", re.IGNORECASE)
_FOR_ALL_TABLES = re.compile(r"[Tt]abular|[Aa]ll (?:amounts|figures)|[Uu]nless otherwise")
_INTRODUCES = re.compile(
    r"[:：]$|\b(?:table|below|follow(?:s|ing))\b|[次下]の(?:とお|通)り|下表|次表", re.IGNORECASE
)


def tables_in(text: str) -> list[Table]:
    """Rows of pipes or tabs, and figures that are aligned under their headings."""
    lines = text.splitlines()
    tables: list[Table] = []
    of_document = Unit("", 1)
    blocks = list(_blocks(lines))
    for block, following in zip_longest(blocks, blocks[1:]):
        before = [line.strip() for line in lines[tables[-1].lines.stop if tables else 0 : block.lines.start]]
        above = _lines_above(list(filter(None, before)))
        of_document = _unit_of_document(before) or of_document
        below = lines[block.lines.stop : following.lines.start if following else None]
        rows, caption = tuple(_rows(block)), _caption(above)
        unit = _unit(block, above) or _unit_below(below, is_last=not following)
        if tables and not above and _continues(tables[-1], rows):
            caption, unit = tables[-1].caption, unit or Unit(tables[-1].unit, tables[-1].scale)
        unit = unit or of_document
        tables.append(Table(block.lines, caption, unit.text, unit.scale, rows))
    return tables


def _continues(table: Table, rows: Sequence[Row]) -> bool:
    """A table too long for a page repeats its headings, and one too wide repeats its labels."""
    if not (table.rows and rows):
        return False
    has_same_headings = any(rows[0].headings) and rows[0].headings == table.rows[-1].headings
    return has_same_headings or [row.label for row in rows] == [row.label for row in table.rows]


def _blocks(lines: Sequence[str]) -> Iterator[Block]:
    at = free = 0  # The lines before `free` belong to an earlier table.
    while at < len(lines):
        block, end = None, at + 1
        if mark := next((mark for mark in "|\t" if mark in lines[at].strip()), None):
            end = end_of_delimited(lines, at, mark)
            block = delimited_block(lines, range(at, end))
        elif stop := end_of_aligned(lines, at):
            end = stop
            block = aligned_block(lines, range(at, end), free)
        if block and block.rows:
            yield block
            free = end
        at = end


def _lines_above(before: Sequence[str]) -> Sequence[str]:
    """More than the usual few where a PDF's text has a heading a line between the unit and the rows."""
    for count, line in enumerate(reversed(before[-2 * MOST_LEVELS :]), 1):
        if not may_be_label(line):
            break
        if is_bare_scale(line):
            return before[-max(count + 1, _LINES_ABOVE) :]
    return before[-_LINES_ABOVE:]


def _caption(above: Sequence[str]) -> str:
    """The short lines just above a table, or the sentence that introduces it."""
    lines: list[str] = []
    for line in reversed(above):
        if not line.endswith((".", "。", ":", "：")) and count_tokens(line) <= _LONGEST_CAPTION:
            lines.append(line)
            continue
        last = sentences(line[-1000:])[-1:]
        if last and count_tokens(last[0]) <= 2 * _LONGEST_CAPTION and _INTRODUCES.search(last[0]):
            lines.append(last[0])
            if last[0] == line:
                continue
        break
    return "\n".join(reversed(lines))


def _unit(block: Block, above: Sequence[str]) -> Unit | None:
    """A unit among the headings is the whole table's if it stands in the corner, or alone in its row."""
    stated = [row[0] for row in block.headings.values()]
    labels = takewhile(lambda row: not any(row[1:]), block.rows.values())
    stated += [row[0] for row in labels if is_bare_scale(row[0])]
    for row in block.headings.values():
        named = set(row[1:]) - {""}
        stated += [
            cell for cell in named if len(named) == 1 and is_unit(cell) and (all(row[1:]) or has_scale(cell))
        ]
    units = [unit for text in (*stated, *reversed(above)) if (unit := unit_in(text[-400:]))]
    return next((unit for unit in units if unit.scale > 1), units[0] if units else None)


def _unit_below(below: Sequence[str], *, is_last: bool) -> Unit | None:
    """A note's, or one on a line of its own that is too far from the next table to be that one's."""
    line = below[0].strip() if below else ""
    is_far = is_last or len(below) > 2 * MOST_LEVELS
    return unit_in(line[:400]) if _NOTE.match(line) or (is_far and is_bare_scale(line)) else None


def _unit_of_document(lines: Sequence[str]) -> Unit | None:
    units = (unit_in(line) for line in reversed(lines) if len(line) < 300 and _FOR_ALL_TABLES.search(line))
    return next((unit for unit in units if unit and unit.scale > 1), None)


def _rows(block: Block) -> Iterator[Row]:
    levels = block.headings
    headings = column_headings(list(levels.values()), block.width)
    label_width = _label_width([row for row in block.rows.values() if len(row) == block.width])
    is_of_figures = any(map(has_figures, block.rows.values()))
    group: dict[int, str] = {}
    replaced = 0
    for at, row in block.rows.items():
        if not any(row[1:]):
            group = {at: row[0]}
        elif levels and is_of_figures and len(row) == block.width and is_new_heading(row):
            levels = _with_level(levels, at, row, replaced)
            headings = column_headings(list(levels.values()), block.width)
            group, replaced = {}, replaced + 1
        else:
            replaced = 0
            known = headings if len(row) == block.width else ((),) * len(row)
            yield Row(
                at,
                tuple(row),
                min(label_width, len(row) - 1),
                known,
                "".join(group.values()),
                (*levels, *group),
            )
            is_total = (
                (label_width == 1 and not row[0])
                or row[0].lower().startswith("total")
                or row[0].endswith("合計")
            )
            if is_total or any(
                block.labels_wrap and not text.endswith((":", "：")) for text in group.values()
            ):
                group = {}


def _with_level(
    levels: dict[int, list[str]], line: int, row: list[str], replaced: int
) -> dict[int, list[str]]:
    """New headings take the place of the level that is most like them: units of units, years of years."""

    def kind(level: Sequence[str]) -> tuple[bool, ...]:
        cells = [cell for cell in level[1:] if cell]
        return all(map(is_unit, cells)), all(map(is_year, cells)), len(set(cells)) == 1

    earlier = list(levels)[: len(levels) - replaced]
    like = next((at for at in earlier if kind(levels[at]) == kind(row)), None)
    kept = {
        at: level
        for at, level in levels.items()
        if at != like and (like is not None or kind(row)[0] or at not in earlier)
    }
    return dict(list(kept.items())[-MOST_LEVELS:]) | {line: row}


def _label_width(rows: Sequence[Sequence[str]]) -> int:
    """Labels fill the columns before the first figure, after any rank. A column of amounts is no label."""
    columns = list(zip(*(row for row in rows[:50] if any(row[1:])), strict=True))
    are_figures = [any(map(is_figure, filter(None, cells))) for cells in columns]
    if len(columns) < 2:
        return 1
    if are_figures[0]:
        if not all(map(is_figure, columns[0])) or all(map(is_year, columns[0])):
            return 1
        is_rank = all(map(str.isdigit, columns[0]))
        if are_figures[1] or not is_rank:
            return int(all(are_figures) and any(map(str.isdigit, columns[0])))
    first = next((at for at in range(1, len(columns)) if are_figures[at]), 1)
    return first if first <= 3 else 1
