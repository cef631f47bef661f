"""A source's figures and dates, sorted so that a look-up does not grow with the source."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from byline.text.dates import settled, weekday_of
from byline.text.mentions import Date, Figure, Mention

Spot = tuple[int, int]  # A line, and one of its mentions.

_NEIGHBOURS = 12
_MOST_DATES = 60


class FigureIndex:
    def __init__(self, lines: Iterable[Sequence[Mention]], written: Sequence[date]) -> None:
        self.years: set[int] = set()
        self.months: set[int] = set()
        self._values: dict[str, list[tuple[float, int, int]]] = defaultdict(list)
        self._dates: dict[tuple[object, ...], list[Spot]] = defaultdict(list)
        for at, mentions in enumerate(lines):
            for nth, reading in ((nth, each) for nth, held in enumerate(mentions) for each in held.readings):
                if isinstance(reading, Figure):
                    for key, value in _values(reading):
                        self._values[key].append((value, at, nth))
                    continue
                for meant in (reading, *(each for day in written for each in settled(reading, day))):
                    self.years.add(meant.year)
                    self.months.add(meant.month)
                    for part in _parts(meant):
                        self._dates[part].append((at, nth))
        for values in self._values.values():
            values.sort()

    def candidates(self, readings: Iterable[Figure | Date], scales: Sequence[int] = ()) -> list[Spot]:
        """The spots that may hold any of them, or a figure from which one was rounded."""
        found: set[Spot] = set()
        for reading in readings:
            if isinstance(reading, Date):
                found.update(
                    at for part in _wanted(reading) for at in self._dates.get(part, ())[:_MOST_DATES]
                )
                continue
            cells = (("any", float(reading.value / scale)) for scale in scales)
            for key, value in (*_values(reading), *cells):
                values = self._values.get(key, [])
                middle = bisect_left(values, (value, 0, 0))
                nearest = values[max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS]
                found.update((at, nth) for other, at, nth in nearest if abs(other - value) <= abs(value))
        return sorted(found)


def _values(figure: Figure) -> Iterator[tuple[str, float]]:
    yield "any", float(figure.value)
    if figure.unit.kind:
        yield figure.unit.kind, float(figure.value * figure.unit.size + figure.unit.zero)


def _parts(held: Date) -> set[tuple[object, ...]]:
    year, month, day = held[:3]
    stated = {(year, month, day), (year, month, 0), (year, 0, 0), (0, month, day), (0, month, 0), (0, 0, day)}
    return {held, ("weekday", weekday_of(held)), *stated}


def _wanted(claimed: Date) -> list[tuple[object, ...]]:
    year, month, day = claimed[:3]
    if claimed.weekday:
        return [("weekday", claimed.weekday)]
    if claimed.years > 1:
        return [(each, 0, 0) for each in range(year, year + claimed.years)]
    # The source may have left out the year, or the month too.
    return (
        [claimed, (year, month, day), Date(0, month, day), Date(0, 0, day)]
        if year or month or day
        else [claimed]
    )
