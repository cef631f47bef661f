"""A row of a draft's own table, read as a sentence: each cell with its heading, currency and scale."""

import re
from typing import NamedTuple

from byline.text.citations import without_citations
from byline.text.lines import one_line
from byline.text.markdown import without_inline_markup
from byline.text.scripts import count_wide
from byline.text.tables import Cell, tables_in
from byline.text.tables.notation import figure_in, folded, is_year, unit_in

_SCALE_WORDS = {10**3: "thousand", 10**6: "million", 10**7: "crore", 10**9: "billion", 10**12: "trillion"}
_CURRENCY = re.compile(r"[$£€¥₹₩]")
_HAS_OWN_SCALE = re.compile(r"\d[千万億兆][\d,]*$")
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b(?!\.? \d)")


class DraftRow(NamedTuple):
    """`head` is the line of headings that it is read by, as it stands in the draft."""

    words: str
    head: str


def rows_of(body: str) -> dict[int, DraftRow]:
    """By line, counted from 0."""
    if "|" not in body:
        return {}
    lines = body.split("\n")
    bare = (one_line(without_inline_markup(without_citations(line))) if line else "" for line in lines)
    rows = {}
    for table in tables_in("\n".join(bare)):
        for row in table.rows:
            if cells := "; ".join(map(_with_heading, table.cells_of(row))):
                label = " ".join(filter(None, (row.group, *row.texts[: row.label_width])))
                words = f"{label}: {cells}" if label else cells
                rows[row.line] = DraftRow(words, lines[table.lines.start].strip())
    return rows


def _with_heading(cell: Cell) -> str:
    heading = folded(" ".join(cell.headings))
    amount = _in_full(cell)
    if unit := unit_in(heading):
        heading = re.sub(rf"[(, ]*{re.escape(unit.text)}\)?", "", heading)
        # Under 金額（円）, a cell such as 22億8,900万 has its own scale, and lacks only the currency.
        if unit.scale == 1 and count_wide(unit.text) and _HAS_OWN_SCALE.search(amount):
            amount += unit.text
    # A heading's capitals make no names. The line of headings is checked for those.
    heading = _CAPITALISED.sub(lambda word: word[0].lower(), heading).strip()
    return f"{heading}: {amount}" if heading else amount


def _in_full(cell: Cell) -> str:
    figure = figure_in(cell.text)
    if not figure or figure.unit or not cell.unit or is_year(cell.text):
        return cell.text
    if cell.unit == "%" or count_wide(cell.unit):
        return cell.text + cell.unit.rpartition(":")[2].strip()
    currency = "" if _CURRENCY.search(cell.text) else "".join(_CURRENCY.findall(cell.unit)[:1])
    sign = "-" if cell.value and cell.value < 0 else ""
    digits = cell.text.strip("()-−–△▲ ")
    return f"{sign}{currency}{digits} {_SCALE_WORDS.get(cell.scale, '')}".strip()
