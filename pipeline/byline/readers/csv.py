"""Values parted by commas, semicolons, tabs or pipes."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from byline.readers import Document
from byline.readers.sheets import Cells, sheets_source
from byline.source import Source
from byline.text.decoding import decode
from byline.text.tables import MOST_CELLS, TableTooLarge

SEPARATORS = "\t;,|"  # The first wins a tie, since a comma may be part of a number.

_SEPARATOR_LINE = re.compile(r'\A"?sep=."?\r?\n')  # Excel obeys it, and gives it no row.
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # How an export keeps Excel from dropping leading zeros.
_SAMPLE = 100  # Rows.


def read(document: Document) -> Source:
    text = decode(document.body)
    separator = max(SEPARATORS, key=lambda each: _rows_alike(text, each))
    cells: Cells = {}
    faults, count = [], 0
    for number, record in enumerate(records(text, separator), 1):
        if isinstance(record, csv.Error):
            faults.append(number)
        elif row := {at: _displayed(cell) for at, cell in enumerate(record) if cell.strip()}:
            cells[number] = row
            if (count := count + len(row)) > MOST_CELLS:
                raise TableTooLarge
    unread = [f"row {number}, and any rows that its open quotation mark takes in" for number in faults[:5]]
    return replace(sheets_source([("", cells)]), unread=tuple(unread))


def records(text: str, separator: str) -> Iterator[list[str] | csv.Error]:
    # Strict, or a quotation mark left open would make one cell of all the rows below it.
    source = io.StringIO(_SEPARATOR_LINE.sub("", text), newline=None)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield error


def _rows_alike(text: str, separator: str) -> int:
    """How many of the first rows this separator cuts into one and the same number of cells."""
    sample = islice(records(text[: _SAMPLE * 2000], separator), _SAMPLE)
    widths = Counter(len(record) for record in sample if isinstance(record, list) and len(record) > 1)
    return max(widths.values(), default=0)


def _displayed(cell: str) -> str:
    kept = _KEPT_AS_TEXT.fullmatch(cell) if cell[0] == "=" else None
    return kept[1] if kept else cell.strip()
