"""Whether a figure or a date in a draft says the same as one in a source."""

from decimal import Decimal
from enum import IntEnum

from byline.checks.thresholds import HEDGED_ROUNDING, ROUNDING, SHORTEST_CUT
from byline.text.mentions import Date, Figure
from byline.text.units import COUNTERS, OPTIONAL, Unit

_MONTH = 2_629_800  # Seconds.
_OPPOSED = ({"over", "under"}, {"over", "nearly"})


class Fit(IntEnum):
    NONE = 0
    DOUBTFUL = 1  # The digits agree, but the unit, the sign or the subject may not.
    ROUNDED = 2
    EXACT = 3


def figure_fit(claimed: Figure, held: Figure) -> Fit:
    if {claimed.hedge, held.hedge} in _OPPOSED:
        return Fit.NONE
    kinds = {claimed.unit.kind, held.unit.kind}
    if len(kinds) == 1:
        return _value_fit(claimed, held)
    if claimed.unit.kind == "months" and held.unit.kind == "seconds":  # 39 weeks are nine months.
        return _value_fit(claimed, held._replace(unit=Unit("months", held.unit.size / _MONTH)))
    fit = _value_fit(claimed, held._replace(unit=claimed.unit))
    if "" in kinds and kinds <= OPTIONAL:
        return fit
    return Fit.DOUBTFUL if fit is Fit.EXACT and ("" in kinds or kinds <= COUNTERS) else Fit.NONE


def rounds_to(value: Decimal, claimed: Figure) -> bool:
    """Whether a result, or the very cell that was meant, gives `claimed`. 2.4% may be "2%" there."""
    gap = abs(abs(value) - claimed.value)
    if claimed.value and not claimed.hedge and gap <= claimed.step / 2:
        return True
    return figure_fit(claimed, Figure(abs(value), claimed.unit, Decimal(0))) >= Fit.ROUNDED


def _value_fit(claimed: Figure, held: Figure) -> Fit:
    own, other = claimed.unit, held.unit
    value, exact = claimed.value, (held.value * other.size + other.zero - own.zero) / own.size
    if value == exact:
        return Fit.EXACT
    if value == -exact:  # "5 degrees below zero" has no sign.
        return Fit.DOUBTFUL
    gap, grain = exact - value, _grain(claimed)
    if (own == other and grain <= held.step) or own.kind == "clock":
        return Fit.NONE  # Rounding adds no digits.
    if claimed.hedge == "over":
        is_honest = 0 < gap < max(grain, value * ROUNDING)
    elif claimed.hedge in ("under", "nearly"):
        is_honest = 0 < -gap <= min(grain, abs(value) * 2 * HEDGED_ROUNDING)
    elif claimed.hedge or own != other:
        is_honest = abs(gap) <= min(grain / 2, abs(value) * HEDGED_ROUNDING)
    else:
        shortest = SHORTEST_CUT.get(own.kind, SHORTEST_CUT[""])
        is_cut = 0 < gap < claimed.step and value >= shortest * claimed.step and claimed.step > 1
        is_honest = is_cut or abs(gap) <= min(claimed.step / 2, abs(value) * ROUNDING)
    return Fit.ROUNDED if is_honest else Fit.NONE


def _grain(figure: Figure) -> Decimal:
    """The coarsest step to which it may have been rounded: 100 for 1,200, and 50 for 250."""
    _, digits, exponent = figure.value.normalize().as_tuple()
    last = Decimal(5 if digits[-1] == 5 and len(digits) > 1 and figure.hedge else 1).scaleb(int(exponent))
    return max(last, figure.step)


def digits_of(value: Decimal) -> tuple[int, ...]:
    """The same for 1.2 and 1,200,000, and for 5% and 0.05."""
    return value.normalize().as_tuple().digits


def is_same_kind(one: Figure | Date, other: Figure | Date) -> bool:
    """Whether a writer could have put `one` in the place of `other`."""
    if isinstance(one, Figure) and isinstance(other, Figure):
        kinds = {one.unit.kind, other.unit.kind}
        return len(kinds) == 1 or ("" in kinds and kinds <= OPTIONAL)
    if isinstance(one, Date) and isinstance(other, Date):
        finest = max((part for part in range(4) if one[part]), default=0)
        return bool(other[finest] or (one.shift and other.shift))
    return False


def date_covers(held: Date, claimed: Date) -> bool:
    """Whether `held` gives all that `claimed` does."""
    is_within = claimed.year <= held.year and held.year + held.years <= claimed.year + claimed.years
    return (
        (not claimed.year or is_within) and claimed.month in (0, held.month) and claimed.day in (0, held.day)
    )
