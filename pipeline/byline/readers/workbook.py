"""An Excel workbook's worksheets, a row at a time, with what openpyxl's streaming mode leaves out."""

import re
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from itertools import repeat
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import column_index_from_string
from openpyxl.xml.functions import fromstring

from byline.readers.office import open_archive

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_VALUE = re.compile(rb"</(?:\w+:)?c>")
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col) (?=[^<>]*\bhidden="(?:1|true)")([^<>]*)>')
_NUMBER = re.compile(rb'\b(r|min|max)="(\d{1,7})"')
_INLINE_RUNS = re.compile(rb'<c r="(\w+)"[^<>]*>(<is><r>.*?</is>)', re.DOTALL)
_LAST_COLUMN = 16_384


@dataclass(frozen=True)
class SavedRow:
    """Rows count from 1 and columns from 0. `uncalculated` has the columns whose formula saved no result."""

    number: int
    cells: tuple[Any, ...]
    uncalculated: tuple[int, ...]


class Worksheet:
    def __init__(self, sheet: Any, content: bytes) -> None:
        self.name: str = sheet.title
        self.is_visible: bool = sheet.sheet_state == "visible"
        self._sheet, self._content = sheet, content

    @cached_property
    def _xml(self) -> bytes:
        return open_archive(self._content).read(self._sheet._worksheet_path)

    @property
    def size(self) -> int:
        """The number of cells that hold anything, counted without parsing them."""
        return _VALUE.subn(b"", self._xml)[1]

    @property
    def merged(self) -> dict[tuple[int, int], tuple[int, int]]:
        """The last row and column of each merged range, by its first."""
        return {
            (int(top), _index(left)): (int(bottom), _index(right))
            for left, top, right, bottom in _MERGED.findall(self._xml)
        }

    @property
    def hidden(self) -> tuple[set[int], set[int]]:
        """Rows, and columns."""
        rows, columns = set(), set[int]()
        for kind, attributes in _HIDDEN.findall(self._xml) if b"hidden=" in self._xml else ():
            numbers = {name: int(value) for name, value in _NUMBER.findall(attributes)}
            if kind == b"row":
                rows.add(numbers.get(b"r", 0))
            else:
                columns.update(range(numbers[b"min"] - 1, min(numbers[b"max"], _LAST_COLUMN)))
        return rows, columns

    @cached_property
    def inline_runs(self) -> dict[str, CellRichText]:
        """By address, the cells whose text has several styles and is not among the shared strings."""
        return {
            address.decode(): CellRichText.from_tree(fromstring(text))
            for address, text in (_INLINE_RUNS.findall(self._xml) if b"<is><r>" in self._xml else ())
        }

    def rows(self) -> Iterator[SavedRow]:
        formulas: Iterator[Any] = repeat(())
        if _FORMULA.search(self._xml):
            with _quietly():
                formulas = _rows(load_workbook(BytesIO(self._content), read_only=True)[self.name])
        for number, (shown, typed) in enumerate(zip(_rows(self._sheet), formulas, strict=False), 1):
            uncalculated = (
                at
                for at, cell in enumerate(typed)
                if cell.data_type == "f" and shown[at].value is None and shown[at].data_type == "n"
            )
            yield SavedRow(number, shown, tuple(uncalculated))


def worksheets(content: bytes) -> list[Worksheet]:
    """openpyxl has no error class of its own, so a damaged file may raise anything, here or in `rows`."""
    open_archive(content)
    with _quietly():
        book = load_workbook(BytesIO(content), read_only=True, data_only=True, rich_text=True)
    return [Worksheet(sheet, content) for sheet in book.worksheets]


def _rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs declare a size of one cell.
    rows = iter(sheet.iter_rows())
    while True:
        with _quietly():
            row = next(rows, None)
        if row is None:
            return
        yield row


def _index(letters: bytes) -> int:
    return column_index_from_string(letters.decode()) - 1


def _quietly() -> AbstractContextManager[object]:
    """openpyxl warns of each feature that it would not save."""
    return warnings.catch_warnings(action="ignore", category=UserWarning)
