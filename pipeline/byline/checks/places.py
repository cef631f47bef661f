"""Where in its sources a statement's figure or date stands."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from byline.checks.agreement import Fit, date_covers, figure_fit
from byline.checks.page import Line, Page
from byline.checks.statement import Statement
from byline.text.dates import settled, weekday_of
from byline.text.mentions import Date, Figure, Mention
from byline.text.passages import is_sentence
from byline.text.units import BARE

_RELATED = 2  # Shared words. In a long source, something or other is always "about 50".


class Place(NamedTuple):
    line: Line
    mention: Mention
    fit: Fit


def places_in(lines: Iterable[Line], mention: Mention, statement: Statement) -> Iterator[Place]:
    for line in lines:
        for held in line.mentions:
            fit = max(
                _fit(mine, theirs, line, statement) for mine in mention.readings for theirs in held.readings
            )
            if fit is Fit.EXACT or (fit and _is_related(line, statement)):
                yield Place(line, held, fit)


def places_anywhere(mention: Mention, statement: Statement) -> list[Place]:
    today = statement.setting.today
    wanted = [
        *mention.readings,
        *(each for reading in mention.readings for each in _meanings(reading, today)),
    ]
    lines = (
        page.lines[at] if at < len(page.lines) else page.title
        for page in statement.pages
        for at in page.figures.candidates(wanted, page.table_scales)
    )
    return list(places_in(lines, mention, statement))


def is_page_date(mention: Mention, statement: Statement) -> bool:
    """What a page reports happened in the year, month or day of its date, unless it says otherwise."""
    days = [Date(*day.timetuple()[:3]) for page in statement.pages if (day := page.source.published)]
    claimed = [each for reading in mention.readings for each in _meanings(reading, statement.setting.today)]
    return any(_covers(day, each) for day in days for each in claimed)


def _is_related(line: Line, statement: Statement) -> bool:
    shared = statement.stems & line.stems
    return (
        len(shared) >= _RELATED
        or line in statement.near[:3]
        or line.page in statement.foreign
        or not statement.near
    )


def _fit(claimed: Figure | Date, held: Figure | Date, line: Line, statement: Statement) -> Fit:
    if isinstance(claimed, Figure) and isinstance(held, Figure):
        fit = figure_fit(claimed, held)
        if fit < Fit.ROUNDED and held.unit == BARE and not is_sentence(line.text):
            return max(fit, *_cell_fits(claimed, held, line.page))
        return fit
    if isinstance(claimed, Date) and isinstance(held, Date):
        return Fit.EXACT if _is_same_date(claimed, held, line.page, statement) else Fit.NONE
    # 24年 for 2024年.
    is_short = isinstance(held, Figure) and held.unit.size == 12 and claimed == Date(2000 + int(held.value))
    return Fit.ROUNDED if is_short else Fit.NONE


def _cell_fits(claimed: Figure, cell: Figure, page: Page) -> Iterator[Fit]:
    """A table gives its unit and its scale once, at the top."""
    for scale in (1, *page.table_scales):
        yield figure_fit(claimed, Figure(cell.value * scale, claimed.unit, cell.step * scale))


def _is_same_date(claimed: Date, held: Date, page: Page, statement: Statement) -> bool:
    published, setting = page.source.published, statement.setting
    # A dated page's "last year" is the draft's only if both were written in one year.
    if claimed == held and (claimed.weekday or not claimed.shift or not published or setting.is_copy):
        return True
    meant = [held] if not held.shift else []
    if published:
        meant += settled(held, published)
    if not held.year and not held.shift and (held.month or held.day):
        meant += _completed(held, claimed, page, setting.today)
    if claimed.weekday:
        return any(weekday_of(each) == claimed.weekday for each in (held, *meant))
    return any(_covers(theirs, mine) for mine in _meanings(claimed, setting.today) for theirs in meant)


def _completed(held: Date, claimed: Date, page: Page, today: date) -> Iterator[Date]:
    """A text gives the year, or the month, once and then leaves it out."""
    for wanted in _meanings(claimed, today):
        has_year = wanted.year in page.figures.years or (
            not page.source.published and wanted.year == today.year
        )
        if (
            (held.day or not wanted.day)
            and wanted.month
            and (held.month or (wanted.day and wanted.month in page.figures.months))
        ):
            yield Date(wanted.year if has_year else 0, held.month or wanted.month, held.day)


def _meanings(reading: Figure | Date, today: date) -> list[Date]:
    if not isinstance(reading, Date):
        return []
    return settled(reading, today) if reading.shift and not reading.weekday else [reading]


def _covers(held: Date, claimed: Date) -> bool:
    return weekday_of(held) == claimed.weekday if claimed.weekday else date_covers(held, claimed)
