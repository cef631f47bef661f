"""A reader's grid of cells as lines of text, without the cells that were there only for layout."""

from collections.abc import Iterable, Sequence

from byline.text.tables.headings import count_heading_rows
from byline.text.tables.notation import closes_figure, is_figure, is_unit, opens_figure

MOST_CELLS = 1_000_000


class TableTooLarge(ValueError):
    def __init__(self) -> None:
        super().__init__(f"a table of more than {MOST_CELLS:,} cells")


def table_lines(rows: Iterable[Sequence[str]], *, heading_rows: int = 0, caption: str = "") -> list[str]:
    """The caption, the headings, a rule and the rows. A cell that spans others is repeated in each of them.

    `heading_rows` is how many rows the document marks as headings. More are found from the cells.
    """
    grid = [[" ".join(cell.split()) for cell in row] for row in rows]
    marked = sum(map(any, grid[:heading_rows]))
    grid = [row for row in grid if any(row)]
    width = max(map(len, grid), default=0)
    if width * len(grid) > MOST_CELLS:
        raise TableTooLarge
    grid = [row + [""] * (width - len(row)) for row in grid]
    lines = [" ".join(caption.split())] if caption.strip() else []
    if all(len(set(row) - {""}) == 1 for row in grid) and not marked:
        return [*lines, *map(max, grid)]
    while len(grid) > 1 and _is_title(grid[0]):
        lines.append(max(grid.pop(0)))
        marked -= 1
    grid = _merge_columns([_without_label_span(row) for row in grid], marked)
    if len(grid[0]) == 1:
        return [*lines, *(row[0] for row in grid)]
    written = [pipe_row(row) for row in grid]
    if 0 < (count := max(marked, count_heading_rows(grid))) < len(grid):
        written.insert(count, "|" + "---|" * len(grid[0]))
    return [*lines, *written]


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


def _merge_columns(grid: list[list[str]], marked: int) -> list[list[str]]:
    count = max(marked, count_heading_rows([_without_repeats(row) for row in grid[:30]]))
    count = count if count < len(grid) else 0
    columns: list[Sequence[str]] = []
    for column in filter(any, zip(*grid, strict=True)):
        if columns and (merged := _merge(columns[-1], column, count)):
            columns[-1] = merged
        else:
            columns.append(column)
    return [list(row) for row in zip(*columns, strict=True)]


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
