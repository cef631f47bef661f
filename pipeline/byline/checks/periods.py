"""The period that a figure is of, as a sentence or a table's heading gives it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from byline.text.mentions import Date, Figure, Mention

_FISCAL = re.compile(r"(?i)(?:fiscal|financial year|fy)(?: year)? ?$")
_LAST_MONTH_OF_NENDO = 3


class Period(NamedTuple):
    """A fiscal year may be named for the year before the one in which it ends, and a 年度 always is."""

    year: int
    month: int = 0
    day: int = 0
    is_fiscal: bool = False
    is_nendo: bool = False


def period_of(text: str, mention: Mention) -> Period | None:
    date = mention.readings[0]
    if not isinstance(date, Date) or date.shift or date.years > 1 or not (date.year or date.month):
        return None
    is_fiscal = bool(_FISCAL.search(text, max(mention.start - 20, 0), mention.start))
    return Period(*date[:3], is_fiscal, text.endswith("年度", 0, mention.end))


def agreement(stated: Iterable[Period], held: Sequence[Period]) -> int:
    """How many parts of the stated periods agree with those that a table gives."""
    return sum(max((_agreement(one, other) for other in held), default=0) for one in stated)


def is_period_of(stated: Period, held: Iterable[Period]) -> bool:
    return any(
        stated.year in (0, *_names(other, stated))
        and stated.month in (0, other.month)
        and stated.day in (0, other.day)
        for other in held
    )


def is_other_year(stated: Sequence[Period], held: Sequence[Period]) -> bool:
    has_years = all(any(each.year for each in periods) for periods in (stated, held))
    return has_years and not agreement(stated, held)


def years_in(mention: Mention) -> int:
    """Of a span such as "two years". It is 0 for anything else."""
    span = mention.readings[0]
    if not isinstance(span, Figure) or span.unit.kind != "months":
        return 0
    years, months = divmod(span.value * span.unit.size, 12)
    return 0 if months else int(years)


def is_year_before(one: Period, other: Period) -> bool:
    """Give or take a month, since a year of whole weeks ends on no fixed day."""
    return abs(12 * (other.year - one.year) + other.month - one.month - 12) <= 1


def _agreement(one: Period, other: Period) -> int:
    if one.year and other.year and one.year not in _names(other, one):
        return 0
    same_month = bool(one.month) and one.month == other.month
    return bool(one.year and other.year) + same_month + (same_month and 0 < one.day == other.day)


def _names(held: Period, stated: Period) -> tuple[int, ...]:
    """The years by which a writer, in the manner of `stated`, may call `held`."""
    if stated.is_nendo and 0 < held.month <= _LAST_MONTH_OF_NENDO:
        return (held.year - 1,)
    if held.is_nendo and 0 < stated.month <= _LAST_MONTH_OF_NENDO:
        return (held.year + 1,)
    if stated.is_fiscal and 0 < held.month < _LAST_MONTH_OF_NENDO:  # A retailer's year ends in January.
        return held.year, held.year - 1
    return (held.year,)
