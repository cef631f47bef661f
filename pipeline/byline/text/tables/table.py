"""A table's structure, and what each of its cells means."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import zip_longest

from byline.text.tables.notation import Unit, figure_in, folded, has_decimal_comma, is_figure, unit_in

_PER_SHARE = re.compile(
    r"\bper\b[\w -]{0,30}?\b(?:share|unit|ADS)\b|\b[ED]PS\b|[1一]株(?:当|あ)た?り", re.IGNORECASE
)
_SHARES = re.compile(r"\bshares\b|weighted[- ]average|number of|used (?:in|to)|株式数", re.IGNORECASE)
_MAYBE_NO_AMOUNT = re.compile(
    r"""\b(?:number|shares|units|options|per|price|rate|ratio|margin|percent\w*|employees|headcount|stores|days
    |life|basic|diluted)\b|%|[率数倍]|単価|人員""",
    re.VERBOSE | re.IGNORECASE,
)
_DECIMAL_POINT = re.compile(r"\d\.\d\d?(?![\d.])|\d,\d{3},")
_OF_WHICH = re.compile("うち|[内外][、,]")


@dataclass(frozen=True, slots=True)
class Cell:
    """`value` is signed and as printed, so the amount is `value * scale`. It is None for words or a dash.

    `unit` is the statement nearest to the cell, such as "%", "百万円" or "in thousands". `scale_is_certain`
    is false where no unit is stated, or where the table's may not apply, as to a count of stores.
    `headings` run from the top level down, and are empty where the column cannot be told.
    """

    text: str
    value: Decimal | None
    unit: str
    scale: int
    scale_is_certain: bool
    headings: tuple[str, ...]
    label: str
    group: str
    line: int
    column: int


@dataclass(frozen=True, slots=True)
class Row:
    """`texts` and `headings` have an entry for each column, of which the first `label_width` hold the label.

    `group` is the label that this row stands under, such as "Current assets". `context` lists the lines
    within the table that are needed to read the row: its headings, and its group's.
    """

    line: int
    texts: tuple[str, ...]
    label_width: int
    headings: tuple[tuple[str, ...], ...]
    group: str
    context: tuple[int, ...]

    @property
    def label(self) -> str:
        """Where figures come first, it is the row's words."""
        words = self.texts[: self.label_width] or [text for text in self.texts if not is_figure(text)]
        return " ".join(dict.fromkeys(filter(None, words)))


@dataclass(frozen=True)
class Table:
    """`lines` are the table's own, counted from 0 as `str.splitlines` cuts them. The caption stands above."""

    lines: range
    caption: str
    unit: str
    scale: int
    rows: tuple[Row, ...]

    @property
    def title(self) -> str:
        """The caption, with the unit if that is stated further off."""
        stated = [
            self.caption,
            *(text for row in self.rows[:1] for column in row.headings for text in column),
        ]
        if self.unit in folded("\n".join(stated)):
            return self.caption
        return f"{self.caption}\n({self.unit})".lstrip()

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """Every cell that is not empty, but for headings and labels."""
        return tuple(cell for row in self.rows for cell in self.cells_of(row))

    def cells_of(self, row: Row) -> Iterator[Cell]:
        label = row.label
        # Where △ is the minus sign, brackets set a part beside its whole.
        brackets_are_minus = not (self._has_triangles or _OF_WHICH.search(label))
        for column in range(row.label_width, len(row.texts)):
            if not (text := row.texts[column]):
                continue
            headings, figure = row.headings[column], figure_in(text, column in self._with_decimal_commas)
            value, unit, is_certain = None, Unit("", 1), False
            if figure:
                value = -abs(figure.value) if figure.in_brackets and brackets_are_minus else figure.value
                unit, is_certain = (figure.unit, True) if figure.unit else self._unit(row, label, column)
            yield Cell(
                text, value, unit.text, unit.scale, is_certain, headings, label, row.group, row.line, column
            )

    @cached_property
    def _has_triangles(self) -> bool:
        return any("△" in text or "▲" in text for row in self.rows for text in row.texts)

    @cached_property
    def _with_decimal_commas(self) -> set[int]:
        """The columns in which 1.234 is over a thousand. Beside points, one "1,2" is only a list."""
        columns = list(zip_longest(*(row.texts for row in self.rows[:200]), fillvalue=""))
        start = min((row.label_width for row in self.rows[:200]), default=0)
        commas = {at: sum(map(has_decimal_comma, columns[at])) for at in range(start, len(columns))}
        points = {at for at in commas if any(map(_DECIMAL_POINT.search, columns[at]))}
        if points:
            return {at for at, count in commas.items() if count > 1} - points
        return set(commas) if any(commas.values()) else set()

    @cached_property
    def _first_units(self) -> list[Unit | None]:
        """A Japanese filing may write 百万円 after a column's first figure, and leave the rest bare."""
        figures = map(figure_in, self.rows[0].texts)
        return [
            each.unit if each and each.unit and each.unit.text.endswith("円") else None for each in figures
        ]

    def _unit(self, row: Row, label: str, column: int) -> tuple[Unit, bool]:
        group, headings = row.group, row.headings[column]
        stated = [unit for text in (label, *reversed(headings), group) if (unit := unit_in(text))]
        if percent := next((unit for unit in stated if unit.text == "%"), None):
            return percent, True
        if own := unit_in(label):
            return own, True
        words = folded(" ".join((label, group, *headings)))
        if _PER_SHARE.search(words) and not _SHARES.search(words):
            unscaled = next((unit for unit in stated if unit.scale == 1), Unit("", 1))
            return unscaled, bool(unscaled.text or _PER_SHARE.search(folded(label)))
        # A column that is headed "$" names its currency, and leaves the scale to the table.
        nearest = next((unit for unit in stated if unit.scale > 1 or unit.text[-1] not in "$£€¥"), None)
        if not (nearest or self.unit) and len(row.texts) == len(self._first_units):
            nearest = self._first_units[column]
        unit = nearest or (stated[0] if stated and self.scale == 1 else Unit(self.unit, self.scale))
        return unit, bool(unit.text) and not _MAYBE_NO_AMOUNT.search(f"{label} {group}" if nearest else words)
