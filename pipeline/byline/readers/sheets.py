"""A spreadsheet's cells as the titles and tables that they make up, with the address of every cell."""

import re
from collections.abc import Iterable, Iterator, Sequence
from string import ascii_uppercase

from byline.source import Location, Source
from byline.text.tables import MOST_CELLS, TableTooLarge, lay_out
from byline.text.tables.headings import MOST_LEVELS, count_heading_rows, has_figures

Cells = dict[int, dict[int, str]]  # By row from 1, and then by column from 0. None of them is empty.

_UNNAMED = re.compile(r"(?:sheet|シート|tabelle|feuil)? ?\d*", re.IGNORECASE)


def sheets_source(sheets: Iterable[tuple[str, Cells]]) -> Source:
    lines: list[str] = []
    locations: list[Location] = []
    for name, cells in sheets:
        if cells and not _UNNAMED.fullmatch(name):
            locations.append(Location(len(lines), name))
            lines.append(name)
        following = None
        for line, row, columns in _lines(cells):
            if (row, columns) != following:
                locations.append(Location(len(lines), name, row, columns))
            lines.append(line)
            following = (row + 1, columns)
    return Source("\n".join(lines), locations=tuple(locations))


def _lines(cells: Cells) -> Iterator[tuple[str, int, tuple[str, ...]]]:
    """Each line, with its row and the letters of its columns."""
    for block in _blocks(cells):
        titles = _count_titles(cells, block)
        for row in block[:titles]:
            yield (
                " ".join(" ".join(dict.fromkeys(cells[row].values())).split()),
                row,
                (_letter(min(cells[row])),),
            )
        if rows := block[titles:]:
            columns, grid = _grid(cells, rows)
            layout = lay_out(
                grid, heading_rows=int(len(grid) > 1 and len(columns) > 1 and not has_figures(grid[0]))
            )
            letters = tuple(_letter(columns[at]) for at in layout.columns)
            for line, at in zip(layout.lines, layout.rows, strict=True):
                yield (line, 0, ()) if at is None else (line, rows[at], letters)


def _grid(cells: Cells, rows: Sequence[int]) -> tuple[list[int], list[list[str]]]:
    columns = sorted(set[int]().union(*(cells[row] for row in rows)))
    if len(columns) * len(rows) > MOST_CELLS:
        raise TableTooLarge
    return columns, [[cells[row].get(column, "") for column in columns] for row in rows]


def _blocks(cells: Cells) -> Iterator[list[int]]:
    """Empty rows end a table only if new headings follow. Often they just space its rows."""
    rows = sorted(cells)
    start, has_data = 0, False
    for at, row in enumerate(rows):
        if has_data and row > rows[at - 1] + 1 and _opens_table(cells, rows[at : at + MOST_LEVELS + 2]):
            yield rows[start:at]
            start, has_data = at, False
        has_data = has_data or has_figures(["", *cells[row].values()])
    if rows:
        yield rows[start:]


def _opens_table(cells: Cells, rows: Sequence[int]) -> bool:
    """Headings have no empty rows among them. A title may have one below it."""
    titles = _count_titles(cells, rows)
    count = count_heading_rows(_grid(cells, rows[titles:])[1])
    return count > 0 and rows[titles + count - 1] - rows[titles] == count - 1


def _count_titles(cells: Cells, rows: Sequence[int]) -> int:
    """Rows at the left edge that hold far less than those below: a title, a unit, who exported it."""
    first = [cells[row] for row in rows[:50]]
    left, width = min(map(min, first)), max(map(len, first))
    for count, row in enumerate(first):
        texts = list(dict.fromkeys(row.values()))
        is_apart = count + 1 < len(rows) and rows[count + 1] > rows[count] + 1
        is_note = (
            len(texts) == 2 and width > 2 and (texts[0].endswith((":", "：")) or (is_apart and len(row) == 2))
        )
        if not ((min(row) == left or is_apart) and (len(texts) == 1 or is_note)):
            return count
    return len(first)


def _letter(column: int) -> str:
    more, last = divmod(column, 26)
    return (_letter(more - 1) if more else "") + ascii_uppercase[last]
