"""A table's lines cut into cells, and what the ways of cutting them have in common."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from byline.text.tables.headings import spread
from byline.text.tables.notation import closes_figure, is_figure, opens_figure


@dataclass(frozen=True)
class Block:
    """`headings` and `rows` are by line. A row whose width is not `width` has lost its columns."""

    lines: range
    headings: dict[int, list[str]]
    rows: dict[int, list[str]]
    width: int
    labels_wrap: bool = False  # Then a line with no figures may only be the start of the next label.


def is_rule(line: str) -> bool:
    return ("---" in line or "===" in line or "-|" in line or ":-" in line) and not line.strip("|:+= \t-")


def compact(cells: Iterable[str]) -> list[str]:
    """Without empty cells, and with "$" and ")" joined to their figures."""
    joined: list[str] = []
    for cell in filter(None, cells):
        if joined and (
            (opens_figure(joined[-1]) and is_figure(cell)) or (closes_figure(cell) and is_figure(joined[-1]))
        ):
            joined[-1] += cell
        else:
            joined.append(cell)
    return joined


def usual_width(rows: Iterable[Sequence[str]]) -> int:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def fit_heading(cells: Sequence[str], width: int, lower: Sequence[str] | None) -> list[str] | None:
    """The headings in their columns, when counting them settles it."""
    if len(cells) == width:
        return list(cells)
    if len(cells) == width - 1:
        return ["", *cells]
    spanned = spread(cells, lower[1:]) if lower else None
    return ["", *spanned] if spanned else None
