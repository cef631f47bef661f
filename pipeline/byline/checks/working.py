"""Whether working proves a figure or a date that the rules did not find.

Free arithmetic can make any number from any other. So working has one of a few shapes, uses each quoted
numeral once, and has only constants that the sentence's own units call for. The result is worked out from
the amounts as the source states them, so working cannot change a scale, a currency or a sign.
"""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal, DecimalException
from functools import cached_property
from itertools import islice, product

from byline.checks.agreement import Fit, figure_fit
from byline.checks.operands import Operand, Quote, has_minus, operands_in
from byline.checks.shapes import Constant, Shape, shapes_of
from byline.text.figures import mentions_in
from byline.text.folding import fold
from byline.text.mentions import Date, Figure, Mention
from byline.text.tables.notation import unit_in
from byline.text.units import COUNTERS, PERCENT, PREFIXES, SUFFIXES

_MOST_WORKINGS, _MOST_READINGS = 8, 500

_MONEY = frozenset(unit.kind for unit in PREFIXES.values())
_CURRENCIES = {sign: unit.kind for sign, unit in PREFIXES.items() if not sign.isalpha()} | {
    word: units[0].kind for word, units in SUFFIXES.items() if units[0].kind in _MONEY and word != "元"
}
_CURRENCY = re.compile(
    "|".join(
        rf"(?<![a-z])(?<!per ){re.escape(word)}(?=s?\b)"
        if word[0].isascii() and word != "$"
        else re.escape(word)
        for word in _CURRENCIES
    )
)
_WITHOUT_SCALE = ("percent", "points", "times")
_SECOND, _MINUTE, _HOUR = r"\bseconds?\b|秒", r"\bminutes?\b|分", r"\bhour|時間|時給|時速|毎時"
_DAY, _WEEK = r"\bda(?:ys?|ily)\b|日", r"\bweek|週"
_MONTH, _QUARTER, _YEAR = r"\bmonth|月", r"\bquarter|四半期", r"\byear|\bannu|年"
# The sentence has to name one unit of the pair, and the quoted words the other.
_CONVERSIONS = (
    (60, _SECOND, _MINUTE),
    (60, _MINUTE, _HOUR),
    (24, _HOUR, _DAY),
    (7, _DAY, _WEEK),
    (365, _DAY, _YEAR),
    (52, _WEEK, _YEAR),
    (12, _MONTH, _YEAR),
    (4, _QUARTER, _YEAR),
)


def split_working(text: str) -> list[str]:
    """Several stand between semicolons. A result after an equals sign is left off, since code finds it."""
    parts = (re.split("[=＝≈≒]", part)[0].strip() for part in re.split("[;；\n]", text))
    return list(dict.fromkeys(filter(None, parts)))[:_MOST_WORKINGS]


class Verifier:
    """For one sentence, and the words that were quoted for it."""

    def __init__(self, sentence: str, quotes: Sequence[Quote], today: date) -> None:
        self._sentence, self._quotes, self._today = fold(sentence).lower(), quotes, today

    def proof(self, mention: Mention, workings: Sequence[str]) -> list[str]:
        """Those of `workings` that prove the mention. A date may take one for each of its parts."""
        for claimed in mention.readings:
            if isinstance(claimed, Date):
                if used := self._date_proof(claimed, workings):
                    return used
                continue
            is_negative = claimed.value < 0 or has_minus(self._sentence, mention.start)
            for working in workings:
                if self._proves(working, claimed._replace(value=abs(claimed.value)), is_negative):
                    return [working]
        return []

    @cached_property
    def _operands(self) -> list[Operand]:
        return list(dict.fromkeys(operand for quote in self._quotes for operand in operands_in(quote)))

    @cached_property
    def _quoted(self) -> str:
        return fold("\n".join(quote.words for quote in self._quotes)).lower()

    @cached_property
    def _quoted_scale(self) -> int:
        return max((unit.scale for quote in self._quotes if (unit := unit_in(quote.words))), default=1)

    @cached_property
    def _currencies(self) -> set[str]:
        """Those that are named near the quoted words, for a figure that has none of its own."""
        units = (cell.unit for quote in self._quotes for cell in quote.cells)
        near = fold(" ".join([*units, *(f"{quote.text} {quote.around}" for quote in self._quotes)]))
        return {_CURRENCIES[word] for word in _CURRENCY.findall(near.lower())}

    def _proves(self, working: str, claimed: Figure, is_negative: bool) -> bool:
        offered = [operand for operand in self._operands if not operand.is_date_part]
        for shape, constants, written in shapes_of(working):
            for operands in _assignments(shape, [*offered, *self._this_year(shape, claimed)]):
                result = self._result(shape, constants, operands, claimed)
                if result is None or not _has_digits_of(written, result):
                    continue
                # A fall may be worked either way round, but a figure that is only copied keeps its sign.
                if shape.name == "figure" and operands[0].is_negative != is_negative:
                    continue
                if (result < 0 or shape.name == "figure" or not is_negative) and _rounds_to(result, claimed):
                    return True
        return False

    def _this_year(self, shape: Shape, claimed: Figure) -> Iterator[Operand]:
        is_span = shape.name == "difference" and len(shape.numbers) == 2 and min(shape.numbers) >= 1000
        if is_span and (claimed.unit in SUFFIXES["year"] or re.search(_YEAR + r"|\baged?\b", self._sentence)):
            yield Operand("today", frozenset({Decimal(self._today.year)}), Decimal(self._today.year))

    def _result(
        self, shape: Shape, constants: Sequence[Constant], operands: Sequence[Operand], claimed: Figure
    ) -> Decimal | None:
        """In the unit of `claimed`. None if the units or the constants do not allow it."""
        factor = self._factor(shape, constants, operands, claimed)
        if factor is None or not self._has_unit(shape, operands, claimed):
            return None
        amounts = [
            _amount(operand, shape, claimed).copy_sign(number)
            for operand, number in zip(operands, shape.numbers, strict=True)
        ]
        try:
            result = shape.of(amounts) * factor
        except DecimalException:
            return None
        if claimed.unit.kind in _WITHOUT_SCALE:
            return result * 100 if claimed.unit == PERCENT and not shape.keeps_unit else result
        return result if any(operand.has_scale for operand in operands) else result * self._quoted_scale

    def _has_unit(self, shape: Shape, operands: Sequence[Operand], claimed: Figure) -> bool:
        own, kinds = claimed.unit.kind, {operand.unit.kind for operand in operands} - {""}
        money = kinds & _MONEY
        if len(money) > 1 or (own in _MONEY and own not in (money or self._currencies or {own})):
            return False
        if shape.name == "change":
            return own in ("percent", "") and len(kinds) <= 1
        if shape.name == "product":
            return own != "percent" or "percent" in kinds
        if shape.name == "ratio":
            units = {operand.unit.kind for operand in operands}
            return own in ("", "percent", "times") or len(units) > 1 or not kinds
        if kinds == {"percent"} and shape.name == "difference":
            return own in ("points", "")
        return kinds | {own} <= COUNTERS | {""} or len((kinds | {own}) - {""}) <= 1

    def _factor(
        self, shape: Shape, constants: Sequence[Constant], operands: Sequence[Operand], claimed: Figure
    ) -> Decimal | None:
        """What the constants do that the operands' own scales and units do not. None if one has no cause."""
        units = {operand.unit for operand in operands if operand.unit.kind}
        is_converted = shape.keeps_unit and any(unit.size != claimed.unit.size for unit in units)
        factor = Decimal(1)
        for value, power in constants:
            if value == 100 and (claimed.unit.kind in ("percent", "points") or PERCENT in units):
                if shape.keeps_unit and not units:  # 0.16 is 16%, but 1,600 is not.
                    if power < 0:
                        return None
                    factor *= 100
            elif value >= 100 and _has_digits_of(value, Decimal(1)):
                if self._quoted_scale == 1 and not is_converted and not any(o.has_scale for o in operands):
                    return None
            elif not self._converts(value):
                return None
            elif not is_converted:
                factor *= value**power
        return factor

    def _converts(self, constant: Decimal) -> bool:
        return any(
            re.search(own, self._sentence) and re.search(theirs, self._quoted)
            for size, *pair in _CONVERSIONS
            if size == constant
            for own, theirs in (pair, pair[::-1])
        )

    def _date_proof(self, claimed: Date, workings: Sequence[str]) -> list[str]:
        """Each part is worked out, or is that part of a quoted date."""
        if claimed.shift or claimed.years != 1:
            return []
        readings = (each for mention in mentions_in(self._quoted) for each in mention.readings)
        dates = [each for each in readings if isinstance(each, Date)]
        used = []
        for at, part in enumerate(claimed[:3]):
            if working := next((each for each in workings if part and self._gives(each, part, at)), None):
                used.append(working)
            elif part and not any(each[at] == part for each in dates):
                return []
        return list(dict.fromkeys(used))

    def _gives(self, working: str, part: int, at: int) -> bool:
        """`at` is 0 for a year, 1 for a month and 2 for a day."""
        span = SUFFIXES[("year", "month", "day")[at]]
        offered = [each for each in self._operands if not each.unit.kind or each.unit in span]
        return any(
            written == part == shape.of([operand.amount for operand in operands])
            for shape, constants, written in shapes_of(working)
            if not constants and shape.name in ("figure", "sum", "difference") and len(shape.numbers) <= 2
            for operands in _assignments(shape, offered)
            # Any small number would do for a day, so one that stands alone has to come from a date.
            if shape.name != "figure" or operands[0].is_date_part or at == 0
        )


def _amount(operand: Operand, shape: Shape, claimed: Figure) -> Decimal:
    unit = operand.unit
    if not shape.keeps_unit:
        return operand.amount / 100 if unit == PERCENT else operand.amount
    is_comparable = unit.kind == claimed.unit.kind or (unit == PERCENT and claimed.unit.kind == "points")
    return operand.amount * unit.size / claimed.unit.size if is_comparable else operand.amount


def _rounds_to(result: Decimal, claimed: Figure) -> bool:
    result = abs(result)
    is_nearest = not claimed.hedge and abs(result - claimed.value) <= claimed.step / 2
    return is_nearest or figure_fit(claimed, Figure(result, claimed.unit, Decimal(0))) >= Fit.ROUNDED


def _has_digits_of(written: Decimal, result: Decimal) -> bool:
    """The editor is shown the working, so it has to give the result as it stands, in some scale."""
    if not (written and result):
        return written == result
    power = abs(written / result).log10()
    return math.isclose(power, round(power), abs_tol=1e-9)


def _assignments(shape: Shape, offered: Sequence[Operand]) -> Iterator[Sequence[Operand]]:
    """The ways to find each of its numbers at a place of its own."""
    candidates = [[each for each in offered if abs(number) in each.spellings] for number in shape.numbers]
    for operands in islice(product(*candidates), _MOST_READINGS):
        if len({operand.place for operand in operands}) == len(operands):
            yield operands
