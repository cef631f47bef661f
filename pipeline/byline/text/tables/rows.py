"""Cutting lines into cells: at pipes and tabs, or where only spaces part a label from its figures."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from byline.text.scripts import count_wide
from byline.text.tables.headings import spread
from byline.text.tables.notation import (
    PERIOD,
    closes_figure,
    folded,
    is_figure,
    is_unit,
    is_year,
    opens_figure,
)

_PIPE = re.compile(r"(?<!\\)\|")
_GAP = re.compile(r"\s{2,}")
_LAST_OF_FIGURE = frozenset("0123456789０１２３４５６７８９%％)）-－−–—―円株人倍")
_LONGEST_ALIGNED = 300
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_HEADING = re.compile(
    rf"""(?:\d\d?\ )?{_MONTH}\ (?:\d\d?,\ ?)?\d{{4}}|(?:[QH][1-4]|FY|Fiscal)\ (?:FY)?\d{{2,4}}\b
    |[%$]\ [Cc]hange|(?:\w+[ -])?(?:Weeks|Months|Quarter|Years?)\ [Ee]nded(?:\ {_MONTH}\ \d\d?,)?
    |\([^()]{{1,80}}\)|\S+""",
    re.VERBOSE,
)
_COLUMN_NAME = re.compile(r"(?:[%$] )?change|total|actual|forecast|budget|yoy", re.IGNORECASE)
_NUMBERED = re.compile(r"\(?\d{1,2}[.)]|[【■●※]")


def is_rule(line: str) -> bool:
    return ("---" in line or "===" in line or "-|" in line or ":-" in line) and not line.strip("|:+= \t-")


def delimited_rows(lines: Sequence[str]) -> list[list[str]]:
    """Rows have pipes at their edges only if all of them do. Otherwise a leading pipe ends an empty cell."""
    if not any("|" in line for line in lines):
        return [[cell.strip() for cell in line.split("\t")] for line in lines]
    lines = [line.strip() for line in lines]
    if all(line.startswith("|") for line in lines):
        lines = [line[1:].removesuffix("|") for line in lines]
    return [[cell.strip().replace("\\|", "|") for cell in _PIPE.split(line)] for line in lines]


def is_regular(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a cell's position gives its column. It does not where spans were lost."""
    if len({len(row) for row in rows if any(row[1:])}) > 1:
        return False
    pairs = (pair for row in rows[:50] for pair in pairwise(row))
    return not any(opens_figure(cell) and is_figure(following) for cell, following in pairs)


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


def aligned_row(line: str) -> list[str] | None:
    """A label, which may be empty, and the figures that end the line."""
    line = line.rstrip()
    if line[-1:] not in _LAST_OF_FIGURE or len(line) > _LONGEST_ALIGNED or "|" in line:
        return None
    words = compact(_GAP.split(line.strip()) if len(_GAP.findall(line.strip())) > 1 else line.split())
    start = len(words)
    while start and is_figure(words[start - 1]):
        start -= 1
    if all(map(is_year, words[start:])):
        return None
    if is_year(words[start]) and (start == 0 or PERIOD.search(" ".join(words[:start]))):
        start += 1
    return [" ".join(words[:start]).rstrip(" .…"), *words[start:]]


def aligned_heading(line: str) -> list[str] | None:
    """The headings on a line. A space parts English ones only where each is a period, a unit or the like."""
    line = line.strip()
    if len(line) > _LONGEST_ALIGNED or line.endswith(("。", ".")) or _NUMBERED.match(folded(line)):
        return None
    if _GAP.search(line):
        return _GAP.split(line)
    if count_wide(line):
        return line.split()
    words = _HEADING.findall(line)
    start = len(words)
    while start and _names_column(words[start - 1]):
        start -= 1
    return [" ".join(words[:start]), *words[start:]][not start :] if len(words) - start > 1 else None


def _names_column(word: str) -> bool:
    return bool(PERIOD.search(word) or is_unit(word) or _COLUMN_NAME.fullmatch(word))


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
