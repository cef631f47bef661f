"""Telling the rows that head a table's columns from the rows that fill them."""

import re
from collections.abc import Sequence
from itertools import accumulate

from byline.text.tables.notation import PERIOD, folded, is_bare_scale, is_figure, is_unit, is_year, unit_in

Grid = Sequence[Sequence[str]]

MOST_LEVELS = 6
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_WHOLE_PERIOD = re.compile(
    r"\b(?:end(?:ed|ing)|as (?:of|at))\b|^(?:fiscal|year)(?: years?)?$|[a-z] \d\d?(?:,|$)|^\d\d? [a-z]+$",
    re.IGNORECASE,
)


def has_figures(row: Sequence[str]) -> bool:
    """A row of years has none, unless its label makes data of them, as "Founded" does."""
    figures = [cell for cell in row[1:] if cell and is_figure(cell)]
    if not figures or not all(map(is_year, figures)):
        return bool(figures)
    years = sorted({int(year) for year in _YEAR.findall(folded(" ".join(row[1:])))})
    in_sequence = len(years) > 1 and years[-1] - years[0] == len(years) - 1
    return not (in_sequence or _is_corner(row[0]))


def has_amounts(row: Sequence[str]) -> bool:
    return any(cell and is_figure(cell) and not is_year(cell) for cell in row[1:])


def _is_corner(cell: str) -> bool:
    return not cell or is_unit(cell) or bool(PERIOD.search(folded(cell)))


def count_heading_rows(rows: Grid) -> int:
    """Only a table of figures shows by itself where its headings end."""
    data = [at for at, row in enumerate(rows[: 4 * MOST_LEVELS]) if has_figures(row)]
    # Years that stand first, above other figures, are headings whatever their label.
    first = next((at for at in data[:2] if not _has_only_years(rows[at])), data[0] if data else 0)
    count = 0
    above: Sequence[str] = ()
    for at, row in enumerate(rows[: min(first, MOST_LEVELS)]):
        if not any(row[1:]):
            count = at + 1 if row and is_unit(row[0]) else count
        elif not above or _continues(above, row):
            count, above = at + 1, row
        else:
            break
    return count


def _has_only_years(row: Sequence[str]) -> bool:
    figures = [cell for cell in row[1:] if cell and is_figure(cell)]
    return len(figures) > 1 and all(map(is_year, figures))


def _continues(above: Sequence[str], row: Sequence[str]) -> bool:
    spans = len(set(filter(None, above[1:]))) < len(above) - 1
    return spans or not row[0] or row[0] == above[0] or all(map(_is_corner, row[1:]))


def is_new_heading(row: Sequence[str]) -> bool:
    """Whether a row amid the figures heads those below it, as a second year's does."""
    cells = [cell for cell in row[1:] if cell]
    return bool(cells) and _is_corner(row[0]) and not has_figures(row) and all(map(_is_corner, cells))


def spread(upper: Sequence[str], lower: Sequence[str]) -> list[str] | None:
    """`upper` over the columns of `lower`, where it is plain which of them each heading spans."""
    # An earnings summary sets a rate of change beside each amount, but for those per share.
    amounts = list(accumulate(folded(heading) != "%" for heading in lower))
    if amounts and amounts[0] and amounts[-1] == len(upper) and all(map(is_unit, lower)):
        return [upper[count - 1] for count in amounts]
    if not upper or len(lower) % len(upper):
        return None
    span = len(lower) // len(upper)
    shapes = [re.sub(r"\d+", "0", heading) for heading in lower]
    if len(upper) == 1 or span == 1 or (all(shapes) and shapes == shapes[:span] * len(upper)):
        return [heading for heading in upper for _ in range(span)]
    return None


def _spread_in_place(upper: Sequence[str], lower: Sequence[str]) -> list[str] | None:
    """As `spread`, if the lower headings repeat and each upper one already stands within its span."""
    named = [cell for cell in upper if cell]
    spanned = spread(named, lower) if len(set(lower)) < len(lower) else None
    fits = spanned and all(cell in ("", over) for cell, over in zip(upper, spanned, strict=True))
    return spanned if fits and len(set(named)) == len(named) else None


def _heads_every_column(heading: str) -> bool:
    """As "(in millions)" or "Year ended June 30," does. "2031" or "Life (years)" may head only its own."""
    if unit_in(heading):
        return is_bare_scale(heading)
    return bool(_WHOLE_PERIOD.search(folded(heading)))


def column_headings(levels: Grid, width: int) -> tuple[tuple[str, ...], ...]:
    """Each column's headings. Plain text has no spans, so a heading of several columns stands in only one."""
    filled: list[Sequence[str]] = []
    for at, level in enumerate(levels):
        named = [cell for cell in level[1:] if cell]
        lower = next((row[1:] for row in levels[at + 1 :] if all(row[1:])), None)
        if len(named) == 1 and _heads_every_column(named[0]) and lower:
            filled.append([level[0], *named * (width - 1)])
        elif len(named) > 1 and lower and (spanned := _spread_in_place(level[1:], lower)):
            filled.append([level[0], *spanned])
        else:
            filled.append(level)
    return tuple(tuple(dict.fromkeys(row[at] for row in filled if row[at])) for at in range(width))
