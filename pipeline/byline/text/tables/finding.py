"""Finding the tables in a text, whoever wrote it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from byline.text.scripts import count_tokens
from byline.text.sentences import sentences
from byline.text.tables.headings import (
    MOST_LEVELS,
    column_headings,
    count_heading_rows,
    has_figures,
    is_new_heading,
)
from byline.text.tables.notation import Unit, is_figure, is_unit, is_year, unit_in
from byline.text.tables.rows import (
    aligned_heading,
    aligned_row,
    compact,
    delimited_rows,
    fit_heading,
    is_regular,
    is_rule,
    usual_width,
)
from byline.text.tables.table import Row, Table

_LINES_ABOVE = 4  # In which a caption and a unit are looked for.
_LONGEST_CAPTION = 60  # Tokens.
_LONGEST_LABEL = 25
_INTRODUCES = re.compile(
    r"[:：]$|\b(?:table|below|follow(?:s|ing))\b|[次下]の(?:とお|通)り|下表|次表", re.IGNORECASE
)


@dataclass(frozen=True)
class _Block:
    """A table's lines, cut into cells. A row whose width is not `width` has lost its columns."""

    lines: range
    headings: dict[int, list[str]]
    rows: dict[int, list[str]]
    width: int


def tables_in(text: str) -> list[Table]:
    """Rows of pipes or tabs, and figures that are aligned under their headings."""
    lines = text.splitlines()
    tables: list[Table] = []
    for block in _blocks(lines):
        start = max(block.lines.start - 2 * _LINES_ABOVE, tables[-1].lines.stop if tables else 0)
        above = [line.strip() for line in lines[start : block.lines.start] if line.strip()][-_LINES_ABOVE:]
        unit = _unit(block, above) or Unit("", 1)
        tables.append(Table(block.lines, _caption(above), unit.text, unit.scale, tuple(_rows(block))))
    return tables


def _blocks(lines: Sequence[str]) -> Iterator[_Block]:
    at = free = 0  # The lines before `free` belong to an earlier table.
    while at < len(lines):
        block, end = None, at + 1
        if mark := next((mark for mark in "|\t" if mark in lines[at].strip()), None):
            end = _end_of_delimited(lines, at, mark)
            block = _delimited(lines, range(at, end))
        elif aligned_row(lines[at]):
            end = _end_of_aligned(lines, at)
            block = _aligned(lines, range(at, end), free)
        if block and block.rows:
            yield block
            free = end
        at = end


def _end_of_delimited(lines: Sequence[str], start: int, mark: str) -> int:
    """A second rule means that another table has begun, with nothing between the two."""
    has_rule = False
    for at in range(start + 1, len(lines)):
        if mark not in lines[at]:
            return at
        if is_rule(lines[at]):
            if has_rule:
                rows = delimited_rows(lines[max(start, at - MOST_LEVELS) : at])
                levels = next((n for n, row in enumerate(reversed(rows)) if has_figures(row)), 1)
                return max(start + 1, at - max(levels, 1))
            has_rule = True
    return len(lines)


def _delimited(lines: Sequence[str], span: range) -> _Block | None:
    numbers = [at for at in span if not is_rule(lines[at])]
    cut = zip(numbers, delimited_rows([lines[at] for at in numbers]), strict=True)
    rows = {at: row for at, row in cut if any(row)}
    if len(rows) < 2 and not any(map(has_figures, rows.values())):
        return None
    rule = next((at for at in span[: MOST_LEVELS + 1] if is_rule(lines[at])), 0)
    if not is_regular(list(rows.values())):
        return _without_positions(span, rows, rule)
    width = max(len(row) if any(row[1:]) else 1 for row in rows.values())
    rows = {at: (row + [""] * width)[:width] for at, row in rows.items()}
    count = max(sum(at < rule for at in rows), count_heading_rows(list(rows.values())))
    return _Block(span, {at: rows.pop(at) for at in list(rows)[:count]}, rows, width)


def _without_positions(span: range, cut: dict[int, list[str]], rule: int) -> _Block:
    """Where spans were lost, a row has columns only if it has as many cells as there are headings."""
    rows = {at: [row[0], *compact(row[1:])] for at, row in cut.items()}
    count = max(sum(at < rule for at in rows), count_heading_rows(list(rows.values())))
    levels = {at: compact(rows.pop(at)) for at in list(rows)[:count]}
    for at, row in rows.items():
        if not row[0] and len(row) > 1 and not is_figure(row[1]):  # An indented label.
            rows[at] = row[1:]
    width = usual_width(rows.values())
    headings: dict[int, list[str]] = {}
    lower = None
    for at, cells in reversed(levels.items()):
        fitted = fit_heading(cells, width, lower)
        headings[at] = fitted or [" ".join(cells), *[""] * (width - 1)]
        lower = fitted or lower
    return _Block(span, dict(reversed(headings.items())), rows, width)


def _end_of_aligned(lines: Sequence[str], start: int) -> int:
    """A line or two without figures may be a group's label, or a label that was wrapped."""
    end = start + 1
    width = len(aligned_row(lines[start]) or ())
    for at in range(end, len(lines)):
        if aligned_row(lines[at]):
            end = at + 1
        elif at - end >= 2 or not _may_be_label(lines[at]) or _heads(lines[at], width):
            break
    return end


def _may_be_label(line: str) -> bool:
    return count_tokens(line.strip()) <= _LONGEST_LABEL and "|" not in line and not line.endswith(("。", "."))


def _heads(line: str, width: int) -> bool:
    return len(cells := aligned_heading(line) or ()) > 1 and len(cells) >= width - 1


def _aligned(lines: Sequence[str], span: range, free: int) -> _Block | None:
    """Lines that end in numbers are a table only under headings that fit them, or under a scale."""
    rows = {
        at: aligned_row(lines[at]) or [lines[at].strip()]
        for at in span
        if lines[at].strip() and not is_rule(lines[at])
    }
    width = usual_width(rows.values())
    headings: dict[int, list[str]] = {}
    between: dict[int, list[str]] = {}
    lower = None
    for at in reversed(range(max(free, span.start - MOST_LEVELS), span.start)):
        if not lines[at].strip() or is_rule(lines[at]):
            continue
        cells = aligned_heading(lines[at]) or []
        if len(cells) > 1 and (fitted := fit_heading(cells, width, lower)):
            headings[at] = lower = fitted
        elif headings or len(between) == 2 or not _may_be_label(lines[at]):
            break
        else:
            between[at] = [lines[at].strip()]
    if headings:
        rows = dict(reversed(between.items())) | rows
        return _Block(range(min(headings), span.stop), dict(reversed(headings.items())), rows, width)
    above = lines[max(free, span.start - _LINES_ABOVE) : span.start]
    has_scale = any((unit := unit_in(line[-200:])) and unit.scale > 1 for line in above)
    return _Block(span, {}, rows, width) if has_scale and len(rows) > 1 else None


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


def _unit(block: _Block, above: Sequence[str]) -> Unit | None:
    """A unit among the headings is the whole table's if it stands in the corner, or alone in its row."""
    stated = [row[0] for row in block.headings.values()]
    for row in block.headings.values():
        named = set(row[1:]) - {""}
        stated += [cell for cell in named if len(named) == 1 and is_unit(cell) and cell != "%"]
    units = [unit for text in (*stated, *reversed(above)) if (unit := unit_in(text[-400:]))]
    return next((unit for unit in units if unit.scale > 1), units[0] if units else None)


def _rows(block: _Block) -> Iterator[Row]:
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
            if row[0].lower().startswith("total") or row[0].endswith("合計"):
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
    """Labels fill the columns before the first figure. A first column of amounts is no label."""
    sample = [row for row in rows[:50] if any(row[1:])]
    columns = list(zip(*sample, strict=True))
    first = next(
        (at for at, cells in enumerate(columns) if any(is_figure(cell) for cell in cells if cell)), 1
    )
    if first == 0 and all(is_figure(cell) and not cell.isdigit() for cell in columns[0]):
        return 0
    return first if 0 < first <= 3 else 1
