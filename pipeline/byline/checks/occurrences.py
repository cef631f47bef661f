"""Where in its sources a sentence's figure or date stands."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from byline.checks.agreement import Fit, date_covers, figure_fit
from byline.checks.amounts import Amount
from byline.checks.sentence import Sentence
from byline.checks.source_index import IndexedSource, SourceSentence
from byline.checks.thresholds import RELATED_WORDS
from byline.text.dates import settled, weekday_of
from byline.text.mentions import Date, Figure, Mention
from byline.text.units import BARE


class Occurrence(NamedTuple):
    line: SourceSentence
    mention: Mention
    fit: Fit

    @property
    def amount(self) -> Amount | None:
        return next((each for each in self.line.amounts if each.mention == self.mention), None)


def occurrences_in(
    lines: Iterable[SourceSentence], mention: Mention, sentence: Sentence
) -> Iterator[Occurrence]:
    return _occurrences(((line, held) for line in lines for held in line.mentions), mention, sentence)


def occurrences_anywhere(mention: Mention, sentence: Sentence) -> list[Occurrence]:
    today = sentence.context.today
    wanted = [
        *mention.readings,
        *(each for reading in mention.readings for each in _meanings(reading, today)),
    ]
    candidates = (
        (source.line(at), source.line(at).mentions[nth])
        for source in sentence.sources
        for at, nth in source.figures.candidates(wanted, source.cells.stated_scales)
    )
    return list(_occurrences(candidates, mention, sentence))


def _occurrences(
    candidates: Iterable[tuple[SourceSentence, Mention]], mention: Mention, sentence: Sentence
) -> Iterator[Occurrence]:
    """An amount is looked for in a table's cells by other means."""
    is_amount = any(amount.mention is mention for amount in sentence.amounts)
    for line, held in candidates:
        if is_amount and line.source.is_cell(line, held):
            continue
        fit = max(_fit(mine, theirs, line, sentence) for mine in mention.readings for theirs in held.readings)
        if fit is Fit.EXACT or (fit and _is_related(line, sentence)):
            yield Occurrence(line, held, fit)
        elif fit is Fit.ROUNDED:
            yield Occurrence(line, held, Fit.DOUBTFUL)


def is_source_date(mention: Mention, sentence: Sentence) -> bool:
    """What a page reports happened in the year, month or day of its date, unless it says otherwise."""
    days = [Date(*day.timetuple()[:3]) for source in sentence.sources if (day := source.published)]
    claimed = [each for reading in mention.readings for each in _meanings(reading, sentence.context.today)]
    return any(_covers(day, each) for day in days for each in claimed)


def _shared_around(line: SourceSentence, sentence: Sentence) -> set[str]:
    return {stem for each in line.source.around(line) for stem in sentence.stems & each.stems}


def _is_related(line: SourceSentence, sentence: Sentence) -> bool:
    """A line may say "it", and leave its subject to the lines beside it."""
    return (
        len(sentence.stems & line.stems) >= RELATED_WORDS
        or line in sentence.near[:3]
        or line.source in sentence.foreign
        or not sentence.near
        or len(_shared_around(line, sentence)) >= 2 * RELATED_WORDS
    )


def _fit(claimed: Figure | Date, held: Figure | Date, line: SourceSentence, sentence: Sentence) -> Fit:
    if isinstance(claimed, Figure) and isinstance(held, Figure):
        fit = figure_fit(claimed, held)
        if fit < Fit.ROUNDED and held.unit == BARE and line.is_row:
            return max(fit, *_cell_fits(claimed, held, line.source))
        return fit
    if isinstance(claimed, Date) and isinstance(held, Date):
        return Fit.EXACT if _is_same_date(claimed, held, line.source, sentence) else Fit.NONE
    # 24年 for 2024年.
    is_short = isinstance(held, Figure) and held.unit.size == 12 and claimed == Date(2000 + int(held.value))
    return Fit.ROUNDED if is_short else Fit.NONE


def _cell_fits(claimed: Figure, cell: Figure, source: IndexedSource) -> Iterator[Fit]:
    """A row whose table could not be made out may have its unit and its scale anywhere above."""
    for scale in (1, *source.cells.stated_scales):
        yield figure_fit(claimed, Figure(cell.value * scale, claimed.unit, cell.step * scale))


def _is_same_date(claimed: Date, held: Date, source: IndexedSource, sentence: Sentence) -> bool:
    published, context = source.published, sentence.context
    # A dated page's "last year" is the draft's only if both were written in one year.
    if claimed == held and (claimed.weekday or not claimed.shift or not published or context.is_copy):
        return True
    meant = [
        *([] if held.shift and not held.weekday else [held]),
        *([held._replace(shift=None)] if held.month else []),  # 今年8月 is 8月, whatever the year.
        *(each for day in source.written for each in settled(held, day)),
    ]
    return any(
        any(_covers(theirs, mine) for theirs in meant) or _is_shortened(held, mine, source, context.today)
        for mine in _meanings(claimed, context.today)
    )


def _is_shortened(held: Date, claimed: Date, source: IndexedSource, today: date) -> bool:
    """A text gives the year, or the month, once and then leaves it out."""
    if held.year or held.shift or not claimed.month or claimed.day not in (0, held.day):
        return False
    if held.month != claimed.month and (
        held.month or not claimed.day or claimed.month not in source.figures.months
    ):
        return False
    is_assumed = claimed.year in (0, 0 if source.published else today.year)
    return is_assumed or str(claimed.year) in source.vocabulary or claimed.year in source.figures.years


def _meanings(reading: Figure | Date, today: date) -> list[Date]:
    if not isinstance(reading, Date):
        return []
    return settled(reading, today) if reading.shift and not reading.weekday else [reading]


def _covers(held: Date, claimed: Date) -> bool:
    return weekday_of(held) == claimed.weekday if claimed.weekday else date_covers(held, claimed)
