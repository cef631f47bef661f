"""Tables whose cells are parted by pipes or tabs."""

import re
from collections.abc import Sequence
from itertools import pairwise

from byline.text.tables.block import Block, compact, fit_heading, is_rule, usual_width
from byline.text.tables.headings import MOST_LEVELS, count_heading_rows, has_amounts, has_figures
from byline.text.tables.notation import is_figure, opens_figure

_PIPE = re.compile(r"(?<!\\)\|")


def end_of_delimited(lines: Sequence[str], start: int, mark: str) -> int:
    """A second rule, or one below figures, means that another table has begun right after this one."""
    has_rule = False
    for at in range(start + 1, len(lines)):
        if mark not in lines[at]:
            return at
        if is_rule(lines[at]):
            rows = _cut(lines[max(start, at - MOST_LEVELS) : at])
            if has_rule or (any(map(has_amounts, rows)) and not has_figures(rows[-1])):
                levels = next((n for n, row in enumerate(reversed(rows)) if has_figures(row)), 1)
                return max(start + 1, at - max(levels, 1))
            has_rule = True
    return len(lines)


def delimited_block(lines: Sequence[str], span: range) -> Block | None:
    numbers = [at for at in span if not is_rule(lines[at])]
    cut = zip(numbers, _cut([lines[at] for at in numbers]), strict=True)
    rows = {at: row for at, row in cut if any(row)}
    if len(rows) < 2 and not any(map(has_figures, rows.values())):
        return None
    rule = next((at for at in span[: MOST_LEVELS + 1] if is_rule(lines[at])), 0)
    if not _is_regular(list(rows.values())):
        return _without_positions(span, rows, rule)
    width = max(len(row) if any(row[1:]) else 1 for row in rows.values())
    rows = {at: (row + [""] * width)[:width] for at, row in rows.items()}
    count = max(sum(at < rule for at in rows), count_heading_rows(list(rows.values())))
    return Block(span, {at: rows.pop(at) for at in list(rows)[:count]}, rows, width)


def _without_positions(span: range, cut: dict[int, list[str]], rule: int) -> Block:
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
    return Block(span, dict(reversed(headings.items())), rows, width)


def _cut(lines: Sequence[str]) -> list[list[str]]:
    """Rows have pipes at their edges only if all of them do. Otherwise a leading pipe ends an empty cell."""
    if not any("|" in line for line in lines):
        return [[cell.strip() for cell in line.split("\t")] for line in lines]
    lines = [line.strip() for line in lines]
    if all(line.startswith("|") for line in lines):
        lines = [line[1:].removesuffix("|") for line in lines]
    return [[cell.strip().replace("\\|", "|") for cell in _PIPE.split(line)] for line in lines]


def _is_regular(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a cell's position gives its column. It does not where spans were lost."""
    if len({len(row) for row in rows if any(row[1:])}) > 1:
        return False
    pairs = (pair for row in rows[:50] for pair in pairwise(row))
    return not any(opens_figure(cell) and is_figure(following) for cell, following in pairs)
