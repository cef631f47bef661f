"""An Excel workbook's visible worksheets, as they look on the screen."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from io import BytesIO
from itertools import repeat
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils import column_index_from_string
from openpyxl.utils.escape import unescape

from byline.batch.cells import UNCALCULATED
from byline.batch.sheet_files import MOST_MB, Grid, SheetRow, line_of
from byline.errors import UsageError

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")


def worksheets(content: bytes) -> list[Grid]:
    with _reading():
        archive = ZipFile(BytesIO(content))
        if sum(part.file_size for part in archive.infolist()) > MOST_MB * 2**20:
            raise UsageError(f"It is over the limit of {MOST_MB} MB unpacked. Split it.")
        book = load_workbook(BytesIO(content), read_only=True, data_only=True)
    visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
    return [Grid(_lines(sheet, archive, content), sheet.title) for sheet in visible]


def _lines(sheet: Any, archive: ZipFile, content: bytes) -> Iterator[SheetRow]:
    with _reading():
        # The mode of openpyxl that streams rows knows nothing of merged cells.
        xml = archive.read(sheet._worksheet_path)
        merged = {
            (int(top), column_index_from_string(column.decode()) - 1): int(bottom)
            for column, top, bottom in _MERGED.findall(xml)
        }
        formulas: Iterator[Any] = repeat(())
        if _FORMULA.search(xml):
            formulas = _rows(load_workbook(BytesIO(content), read_only=True)[sheet.title])
    rows = enumerate(zip(_rows(sheet), formulas, strict=False), 1)
    from_above: dict[int, tuple[str, int]] = {}
    while True:
        with _reading():
            if (row := next(rows, None)) is None:
                return
        number, (shown, typed) = row
        cells = {at: _text(cell) for at, cell in enumerate(shown) if cell.value is not None}
        for at, cell in enumerate(typed):
            if cell.data_type == "f" and at not in cells and shown[at].data_type == "n":
                cells[at] = UNCALCULATED
        from_above |= {at: (text, merged[number, at]) for at, text in cells.items() if (number, at) in merged}
        cells |= {at: text for at, (text, bottom) in from_above.items() if number <= bottom}
        yield line_of(number, sorted(cells.items()))


def _rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs declare a size of one cell.
    rows: Iterator[Any] = iter(sheet.iter_rows())
    return rows


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and set(cell.number_format) == {"0"}:
        return f"{value:0{len(cell.number_format)}}"  # An id shown as 007.
    return f"{value:.15g}" if isinstance(value, float) else unescape(str(value))


@contextmanager
def _reading() -> Iterator[None]:
    """openpyxl warns of each feature that it would not save, and has no error class of its own."""
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            yield
    except UsageError:
        raise
    except Exception as error:
        message = "It is damaged, locked with a password, or no xlsx file. Save it again as xlsx or CSV."
        raise UsageError(message) from error
