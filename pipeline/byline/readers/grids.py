"""A table whose cells span others, as the plain grid that `table_lines` takes."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from byline.text.scripts import join
from byline.text.tables import MOST_CELLS, TableTooLarge, table_lines

_WIDEST_SPAN = 100  # Pages write a huge span to mean "to the end of the row".


class SpanningCell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1


def cell_text(paragraphs: Iterable[tuple[str, bool]]) -> str:
    """Each paragraph comes with whether it is a list's item. Two lines must not make one number."""
    text = ""
    for words, is_item in paragraphs:
        are_apart = is_item or (text[-1:].isdigit() and words[:1].isdigit())
        text = f"{text}; {words}" if text and are_apart else join([text, words.strip()])
    return text


def grid_of(rows: Sequence[Sequence[SpanningCell]]) -> list[list[str]]:
    """Each cell's text stands in every place that it covers."""
    places: list[dict[int, str]] = [{} for _ in rows]
    for at, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in places[at]:
                column += 1
            covered = range(column, column + min(cell.columns, _WIDEST_SPAN))
            if covered.stop * len(rows) > MOST_CELLS:
                raise TableTooLarge
            for below in places[at : at + cell.rows]:
                below.update(dict.fromkeys(covered, cell.text))
            column = covered.stop
    return [[row.get(column, "") for column in range(max(row, default=-1) + 1)] for row in places]


def table_text(grid: Sequence[Sequence[str]], heading_rows: int, *, is_draft: bool) -> str:
    if not is_draft:
        return "\n".join(table_lines(grid, heading_rows=heading_rows))
    # Markdown knows no table without a heading, and would run the lines around one into it.
    parts = groupby(table_lines(grid, heading_rows=heading_rows or 1), key=lambda line: line.startswith("|"))
    return "\n\n".join(("\n" if are_rows else "\n\n").join(lines) for are_rows, lines in parts)
