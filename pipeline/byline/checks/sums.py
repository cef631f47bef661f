"""A result of `calculate` counts as sourced when its inputs are."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from byline.checks.agreement import Fit, figure_fit
from byline.checks.source_index import IndexedSource
from byline.draft import Calculation
from byline.text.figures import mentions_in
from byline.text.folding import fold
from byline.text.mentions import Figure, Mention
from byline.text.numerals import NUMERAL, read_number
from byline.text.units import PERCENT

_CONSTANTS = frozenset({0, 2, 3, 4, 7, 12, 24, 52, 60, 365, *(10**power for power in range(13))})
# The model may work in millions or in 億, and leave the scale out of the sum.
_SCALES = (1, 10**3, 10**4, 10**6, 10**8, 10**9, 10**12)


def sourced_sums(calculations: Sequence[Calculation], sources: Iterable[IndexedSource]) -> list[Calculation]:
    if not calculations:
        return []
    mentions = (mention for source in sources for text in source.texts() for mention in mentions_in(text))
    known = {_digits(Decimal(reading[0])) for mention in mentions for reading in mention.readings}
    sourced = []
    for calculation in calculations:
        inputs = [
            read_number(each).value for each in re.findall(NUMERAL, fold(calculation.expression).lower())
        ]
        unknown = [value for value in inputs if _digits(value) not in known and not _is_rate(value, known)]
        if len(unknown) < len(inputs) and _CONSTANTS.issuperset(unknown):
            sourced.append(calculation)
            known.add(_digits(Decimal(calculation.result)))
    return sourced


def is_calculated(mention: Mention, sums: Sequence[Calculation]) -> bool:
    return any(results_in(mention, calculation) for calculation in sums)


def results_in(mention: Mention, calculation: Calculation) -> bool:
    result = abs(Decimal(calculation.result))
    return any(
        figure_fit(claimed, Figure(result * scale, claimed.unit, Decimal(0))) >= Fit.ROUNDED
        for claimed in mention.readings
        if isinstance(claimed, Figure)
        for scale in ((1, 100) if claimed.unit == PERCENT else _SCALES)
    )


def _digits(value: Decimal) -> tuple[int, ...]:
    """The same for 1.2 and 1,200,000, and for 5% and 0.05."""
    return value.normalize().as_tuple().digits


def _is_rate(value: Decimal, known: set[tuple[int, ...]]) -> bool:
    """1.08 for a rise of 8%."""
    return 0 < value < 2 and value != 1 and _digits(abs(value - 1)) in known
