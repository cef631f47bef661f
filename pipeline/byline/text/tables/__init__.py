"""A source keeps its tables as lines of text. `table_lines` writes them, and `tables_in` finds them."""

from byline.text.tables.finding import tables_in
from byline.text.tables.table import Cell, Row, Table
from byline.text.tables.writing import MOST_CELLS, TableTooLarge, lay_out, pipe_row, table_lines

__all__ = [
    "MOST_CELLS",
    "Cell",
    "Row",
    "Table",
    "TableTooLarge",
    "lay_out",
    "pipe_row",
    "table_lines",
    "tables_in",
]
