"""A reader's grid of cells as lines of text, without the cells that were there only for layout."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from byline.text.tables.headings import count_heading_rows
from byline.text.tables.notation import closes_figure, is_figure, is_unit, opens_figure

MOST_CELLS = 1_000_000


class TableTooLarge(ValueError):
    def __init__(self) -> None:
        super().__init__(f"a table of more than {MOST_CELLS:,} cells")


@dataclass(frozen=True)
class Layout:
    """Where in the grid each line and each column came from. The rule came from no row."""

    lines: list[str]
    rows: list[int | None]
    columns: list[int]


def table_lines(rows: Iterable[Sequence[str]], *, heading_rows: int = 0, caption: str = "") -> list[str]:
    """The caption, the headings, a rule and the rows. A cell that spans others is repeated in each of them.

    `heading_rows` is how many rows the document marks as headings. More are found from the cells.
    """
    above = [" ".join(caption.split())] if caption.strip() else []
    return above + lay_out(rows, heading_rows=heading_rows).lines


def lay_out(rows: Iterable[Sequence[str]], *, heading_rows: int = 0) -> Layout:
    tidied = ([" ".join(cell.split()) for cell in row] for row in rows)
    filled = {at: row for at, row in enumerate(tidied) if any(row)}
    origins: list[int | None] = list(filled)
    width = max(map(len, filled.values()), default=0)
    if width * len(filled) > MOST_CELLS:
        raise TableTooLarge
    grid = [row + [""] * (width - len(row)) for row in filled.values()]
    marked = sum(at < heading_rows for at in filled)
    if not marked and all(len(set(row) - {""}) == 1 for row in grid):
        return Layout(list(map(max, grid)), origins, [0] if grid else [])
    titles = next((at for at, row in enumerate(grid[:-1]) if not _is_title(row)), len(grid) - 1)
    above = list(map(max, grid[:titles]))
    marked -= titles
    columns = _merge_columns([_without_label_span(row) for row in grid[titles:]], marked)
    grid = [list(row) for row in zip(*columns.values(), strict=True)]
    lines = [pipe_row(row) if len(row) > 1 else row[0] for row in grid]
    if len(columns) > 1 and 0 < (count := max(marked, count_heading_rows(grid))) < len(grid):
        lines.insert(count, "|" + "---|" * len(columns))
        origins.insert(titles + count, None)
    return Layout(above + lines, origins, list(columns))


def pipe_row(cells: Iterable[str]) -> str:
    return "|" + "".join(" " + cell.replace("|", "\\|") + " |" if cell else " |" for cell in cells)


def _is_title(row: Sequence[str]) -> bool:
    if len(set(row) - {""}) > 1:
        return False
    is_lone_unit = is_unit(max(row)) and (len(row) - row.count("") == 1 and bool(row[0] or row[-1]))
    return all(row) or is_lone_unit


def _without_label_span(row: list[str]) -> list[str]:
    """A group's label often spans the whole table."""
    is_group = row[0] and row[-1] == row[0] and len(set(row)) == 1 and not is_figure(row[0])
    return [row[0], *[""] * (len(row) - 1)] if is_group else row


def _merge_columns(grid: list[list[str]], marked: int) -> dict[int, Sequence[str]]:
    """Each under the position of the grid's column that gave it the most figures."""
    count = max(marked, count_heading_rows([_without_repeats(row) for row in grid[:30]]))
    count = count if count < len(grid) else 0
    columns: dict[int, Sequence[str]] = {}
    for at, column in enumerate(zip(*grid, strict=True)):
        last = next(reversed(columns), None)
        if last is not None and (merged := _merge(columns[last], column, count)):
            figures = [sum(map(is_figure, each[count : count + 50])) for each in (columns.pop(last), column)]
            columns[at if figures[1] > figures[0] else last] = merged
        elif any(column):
            columns[at] = column
    return columns


def _without_repeats(row: Sequence[str]) -> list[str]:
    """The row with its label in the first cell alone."""
    return [row[0], *(cell for cell in row[1:] if cell != row[0])]


def _merge(left: Sequence[str], right: Sequence[str], heading_rows: int) -> list[str] | None:
    """Two columns as one, if they never hold different things and something shows that they are one."""
    merged = []
    are_one = not any(left[heading_rows:]) or not any(right[heading_rows:])
    for at, (first, second) in enumerate(zip(left, right, strict=True)):
        if not first or not second or first == second:
            merged.append(first or second)
            are_one = are_one or (first == second != "" and at >= heading_rows - 1)
        elif at >= heading_rows and (opens_figure(first) or closes_figure(second)):
            merged.append(first + second)
            are_one = True
        else:
            return None
    return merged if are_one else None
