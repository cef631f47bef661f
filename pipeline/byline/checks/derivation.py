"""One step of arithmetic, which sources a figure or shows it to be wrong.

A chance match is no proof. So the inputs have to stand together, in the sentence, in a sentence of its source
or in the rows that it names, and the sentence has to name the operation.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

from byline.checks.agreement import rounds_to
from byline.checks.amounts import Amount
from byline.checks.cell_index import GENERAL, Entry, label_words
from byline.checks.cell_match import CellMatch, best_named
from byline.checks.directions import Direction, directions_in
from byline.checks.periods import agreement
from byline.checks.senses import sign_words
from byline.checks.source_index import SourceSentence
from byline.checks.words import either, en, ja
from byline.text.units import BARE, OPTIONAL, PERCENT, Unit

_GAP = either(en.GAP, ja.GAP)
_SHARE, _MARGIN = either(en.SHARE, ja.SHARE), either(en.MARGIN, ja.MARGIN)
_TOTAL, _MEAN = either(en.TOTAL, ja.TOTAL), either(en.MEAN, ja.MEAN)
_TOTAL_WORDS, _REVENUE = label_words("total 合計"), label_words("revenue")
_MOST_INPUTS = 12
_COMPARABLE = 1000  # Times apart. Earnings a share are not the baseline of earnings.


class Input(NamedTuple):
    """`value` is in the base unit of its `kind`, where a cell's kind may be unknown. `line` holds it."""

    value: Decimal
    kind: str | None
    line: SourceSentence | None = None


@dataclass(frozen=True)
class Step:
    """`result` is in the unit of the figure that it is for. `rises` is None where no order is known."""

    working: str
    result: Decimal
    inputs: Sequence[Input]
    rises: bool | None = None

    @property
    def lines(self) -> list[SourceSentence]:
        return list(dict.fromkeys(each.line for each in self.inputs if each.line))


class Derivation:
    """`sourced` are the sentence's other amounts that have a source, and `beside` the cell of the nearest."""

    def __init__(self, match: CellMatch, sourced: Sequence[Amount], beside: Entry | None) -> None:
        self._match, self._amount, self._sourced, self._beside = match, match.amount, sourced, beside
        self._unit = match.amount.figure.unit

    def proof(self) -> Step | None:
        """The step that gives the figure. One whose order is known counts for more."""
        figure = self._amount.figure
        steps = [step for step in self._steps() if rounds_to(step.result, figure)]
        return min(steps, key=lambda step: (step.rises is None, self.is_reversed(step)), default=None)

    def is_reversed(self, step: Step) -> bool:
        rises = self.direction.rises if self.direction else None
        return rises is not None and step.rises not in (None, rises)

    @cached_property
    def direction(self) -> Direction | None:
        """Further from the figure, as in "the fall in sales was 5%", a word counts if it is the only one."""
        names = {word for entry in self._match.named for word in entry.words}
        found = [each for each in self._directions if not label_words(each.word) <= names]
        return self._amount.direction or (found[0] if len(found) == 1 else None)

    @cached_property
    def _directions(self) -> list[Direction]:
        own = self._amount.lead + self._amount.tail
        return directions_in(own, 0, len(own))

    @property
    def _may_be_change(self) -> bool:
        """A per cent that is no share and no rate is a change, whatever the verb."""
        amount = self._amount
        own = amount.lead + amount.tail
        if amount.is_change or self._unit.kind == "times":
            return True
        if amount.is_baseline:
            return self._unit == PERCENT and bool(self._directions) and not amount.direction
        is_relative = self._unit.kind == "points" or (self._unit == PERCENT and not _SHARE.search(own))
        return bool(is_relative or _GAP.search(own) or self._directions) and not amount.is_reached

    def right_change(self) -> Step | None:
        """What the figure should be, where the sentence or its table leaves no doubt of the inputs."""
        if not self._amount.is_change:
            return None
        rows = [self._beside] if self._beside else self._match.named
        pairs = (*self._stated_pairs(), *self._table_pairs(rows))
        return next((step for pair in pairs for step in self._changes(*pair, is_ordered=True)), None)

    def _steps(self) -> Iterator[Step]:
        amount = self._amount
        so_far, match = amount.scopes[-1], self._match
        if amount.is_baseline:
            yield from self._baselines()
        if self._may_be_change:
            lines = self._match.sentence.near[:1]
            in_prose = (pair for line in lines for pair in _ordered_pairs(_prose_amounts(line), 0, line))
            in_tables = self._table_pairs(match.named or match.hinted)
            for pair in (*self._stated_pairs(), *in_tables, *self._margin_pairs(), *in_prose):
                yield from self._changes(*pair, is_ordered=True)
            for group in self._groups():
                for pair in pairwise(group):
                    yield from filter(self._has_right_base, self._changes(*pair, is_ordered=False))
        if amount.is_change:
            return
        if self._unit == PERCENT and _SHARE.search(so_far):
            yield from self._shares()
        if (is_mean := bool(_MEAN.search(so_far))) or _TOTAL.search(so_far):
            for group in (*self._groups(), *self._series()):
                yield from self._totals(group, is_mean)

    def _changes(self, before: Input, after: Input, is_ordered: bool) -> Iterator[Step]:
        if not _is_comparable(before, after):
            return
        gap, old, new = after.value - before.value, _plain(before.value), _plain(after.value)
        rises = rose(before.value, after.value, self._amount) if is_ordered else None
        if self._unit == PERCENT and before.value and before.kind != "percent":
            old, new = _shortened(before.value, after.value)
            yield Step(f"({new} - {old}) / {old} * 100", gap / before.value * 100, (before, after), rises)
        elif self._unit.kind == "times" and before.value:
            yield Step(f"{new} / {old}", after.value / before.value, (before, after))
        elif self._unit != PERCENT and _fits(
            self._unit, "points" if before.kind == "percent" else before.kind
        ):
            yield Step(f"{new} - {old}", gap / self._unit.size, (before, after), rises)
        if not is_ordered and self._unit.kind in ("percent", "times") and _is_comparable(after, before):
            yield from (
                Step(each.working, each.result, each.inputs) for each in self._changes(after, before, True)
            )

    def _has_right_base(self, step: Step) -> bool:
        """Between 96 and 120, a rise is 25% and a fall 20%, whichever came first."""
        rises = self.direction.rises if self.direction else None
        is_relative = self._unit == PERCENT and all(each.value > 0 for each in step.inputs)
        return not is_relative or rises in (None, step.result > 0)

    def _baselines(self) -> Iterator[Step]:
        """The $61 of "rose $3 to $64 from $61"."""
        alike = [each for each in self._sourced if each.figure.unit.kind == self._unit.kind]
        for change, level in permutations(alike[:_MOST_INPUTS], 2):
            if change.is_change and change.rises is not None and not level.is_change:
                new, gap, sign = _input(level), _input(change), -1 if change.rises else 1
                working = f"{_plain(new.value)} {'-' if change.rises else '+'} {_plain(gap.value)}"
                yield Step(working, (new.value + sign * gap.value) / self._unit.size, (new, gap))

    def _margins(self) -> Iterator[tuple[Entry, Entry]]:
        """A margin is a profit over the revenue in its column."""
        if scope := next((each for each in self._amount.scopes if _MARGIN.search(each)), ""):
            words = label_words(f"{scope} profit")
            profits = [each for each in self._match.named_by(words) if "profit" in each.name.required]
            for profit in self._in_period(best_named(profits, words)):
                yield from ((profit, each) for each in _revenues(profit))

    def _margin_pairs(self) -> Iterator[tuple[Input, Input]]:
        """Before and after, exact and as a writer rounds them."""
        for new, revenue in self._margins() if self._unit.kind == "points" else ():
            for old in self._match.earlier(new):
                for earlier in _revenues(old):
                    margins = (100 * old.value / earlier.value, 100 * new.value / revenue.value)
                    line = self._match.line_of(new)
                    for places in (1, 2):
                        before, after = (Input(round(each, places), "percent", line) for each in margins)
                        yield before, after

    def _shares(self) -> Iterator[Step]:
        pairs = [pair for group in self._groups() for pair in permutations(group, 2)]
        named = self._in_period(self._match.named)
        parts = [*map(_input, self._sourced), *self._named_in_prose()]
        pairs += [(part, self._cell(whole)) for part in parts for whole in named]
        margins = list(self._margins())
        pairs += [(self._cell(profit), self._cell(revenue)) for profit, revenue in margins]
        # Any other share is of a total below it: the nearest, or the last.
        for row in () if margins else dict.fromkeys(filter(None, (*named, self._beside))):
            totals = [each for each in row.column if _is_total(each) and each.cell.line > row.cell.line]
            pairs += [(self._cell(row), self._cell(each)) for each in (*totals[:2], *totals[-1:])]
        for part, whole in pairs:
            if _is_comparable(part, whole) and 0 < part.value < whole.value and part.kind != "percent":
                working = "{} / {} * 100".format(*_shortened(part.value, whole.value))
                yield Step(working, part.value / whole.value * 100, (part, whole))

    def _named_in_prose(self) -> Iterator[Input]:
        """The $46 of "Online sales were $46", for "Online made up 16% of sales"."""
        subject = label_words(self._amount.lead)
        for line in self._match.sentence.near:
            for each in _prose_amounts(line):
                if not (each.is_change or each.is_baseline) and subject & label_words(each.scopes[-2]):
                    yield _input(each, line)

    def _totals(self, group: Sequence[Input], is_mean: bool) -> Iterator[Step]:
        alike = [each for each in group if _fits(self._unit, each.kind)]
        for parts in (*combinations(alike, 2), *([alike] if len(alike) > 2 else [])):
            working = " + ".join(_plain(each.value) for each in parts)
            total = sum((each.value for each in parts), Decimal(0)) / self._unit.size
            yield (
                Step(f"({working}) / {len(parts)}", total / len(parts), parts)
                if is_mean
                else Step(working, total, parts)
            )

    def _stated_pairs(self) -> Iterator[tuple[Input, Input]]:
        return _ordered_pairs(self._sourced, self._amount.mention.start)

    def _table_pairs(self, rows: Sequence[Entry]) -> Iterator[tuple[Input, Input]]:
        """Before and after, in the row of its other figure or in one of `rows`. The latest come first."""
        periods, match = self._amount.periods, self._match
        named = sorted(self._in_period(rows), key=lambda each: each.when, reverse=True)
        for new in dict.fromkeys(filter(None, (self._beside, *named))):
            # "Between 2018 and 2019" is no change into 2018.
            if not any(
                each.when > new.when
                and agreement(periods, each.periods) >= agreement(periods, new.periods) > 0
                for each in new.other_periods()
            ):
                yield from (
                    (self._cell(old, scale), self._cell(new, scale))
                    for old in (*match.earlier(new), *match.years_before(new))
                    for scale in new.scales
                )

    def _groups(self) -> Iterator[list[Input]]:
        """Figures that stand together: in the sentence, in the line most like it, or in the rows it names."""
        yield from _by_kind([_input(each) for each in self._sourced if not each.is_change])
        sentence = self._match.sentence
        for line in sentence.near[:1]:
            yield from _by_kind([_input(each, line) for each in _prose_amounts(line) if not each.is_change])
        named = self._in_period(self._match.named_by(label_words(sentence.folded)))
        for table, column in dict.fromkeys((each.table, each.cell.column) for each in named):
            yield [self._cell(each) for each in named if (each.table, each.cell.column) == (table, column)]

    def _series(self) -> Iterator[list[Input]]:
        """The named row, in each of the periods that the sentence gives."""
        periods = [*self._amount.periods, *self._amount.against]
        for entry in self._in_period(self._match.named)[:1]:
            others = (
                each for each in entry.other_periods() if not periods or agreement(periods, each.periods)
            )
            yield [self._cell(each) for each in (entry, *others)][:_MOST_INPUTS]

    def _in_period(self, entries: Sequence[Entry]) -> list[Entry]:
        periods = self._amount.periods
        most = max((agreement(periods, each.periods) for each in entries), default=0)
        fitting = [each for each in entries if agreement(periods, each.periods) == most]
        if not periods and self._amount.is_reached:  # What it rose or fell to is the latest.
            fitting = [
                each for each in fitting if not any(other.when > each.when for other in each.other_periods())
            ]
        return [each for each in fitting if most or not (periods and each.periods)][: 2 * _MOST_INPUTS]

    def _cell(self, entry: Entry, scale: int | None = None) -> Input:
        kind = "percent" if entry.is_percent else entry.currency or None
        return Input(entry.value * (scale or entry.scales[0]), kind, self._match.line_of(entry))


def rose(before: Decimal, after: Decimal, amount: Amount) -> bool | None:
    """Tables put costs in brackets, and a cost or a loss rises as it leaves zero. A profit does not."""
    if before == after or before * after < 0:
        return None
    if min(before, after) < 0:
        words = sign_words(amount.scopes[-2])
        if amount.mention.is_negative or words.gain or (amount.is_change and not words.cost):
            return None
    return abs(after) > abs(before)


def _ordered_pairs(
    amounts: Sequence[Amount], start: int, line: SourceSentence | None = None
) -> Iterator[tuple[Input, Input]]:
    """Before and after, as one sentence gives them. Those nearest to `start` come first."""
    levels = [each for each in amounts if not each.is_change]
    pairs = [
        (old, new)
        for old, new in permutations(levels[:_MOST_INPUTS], 2)
        if old.is_baseline and not new.is_baseline and _is_comparable(_input(old), _input(new))
    ]
    pairs.sort(key=lambda pair: sum(abs(each.mention.start - start) for each in pair))
    return ((_input(old, line), _input(new, line)) for old, new in pairs)


def _prose_amounts(line: SourceSentence) -> list[Amount]:
    return [each for each in line.amounts if not line.source.is_cell(line, each.mention)]


def _input(amount: Amount, line: SourceSentence | None = None) -> Input:
    figure, sign = amount.figure, -1 if amount.mention.is_negative else 1
    return Input(sign * figure.value * figure.unit.size, figure.unit.kind, line)


def _by_kind(inputs: Sequence[Input]) -> Iterator[list[Input]]:
    for kind in dict.fromkeys(_family(each.kind) for each in inputs):
        yield [each for each in inputs if _family(each.kind) == kind][:_MOST_INPUTS]


def _family(kind: str | None) -> str | None:
    """Writers drop a counter freely: "8,000 people, 4,000 of them children"."""
    return "" if kind in OPTIONAL else kind


def _fits(unit: Unit, kind: str | None) -> bool:
    if kind is None:  # A cell of no stated unit.
        return unit != PERCENT
    return _family(unit.kind) == _family(kind) or (unit == BARE and kind != "percent")


def _is_comparable(one: Input, other: Input) -> bool:
    kinds = {_family(one.kind), _family(other.kind)}
    if len(kinds - {None}) > 1 or kinds == {None, "percent"}:
        return False
    small, large = sorted((abs(one.value), abs(other.value)))
    return bool(one.line and other.line) or large <= small * _COMPARABLE or not small


def _revenues(profit: Entry) -> list[Entry]:
    return [each for each in profit.column if each.name.required == _REVENUE and each.value][:2]


def _is_total(entry: Entry) -> bool:
    return not entry.name.required - GENERAL or bool(entry.name.words & _TOTAL_WORDS)


def _shortened(one: Decimal, other: Decimal) -> tuple[str, str]:
    """A ratio is the same without the noughts that both have."""
    while min(abs(one), abs(other)) >= 10_000 and not (one % 100 or other % 100):
        one, other = one / 1000, other / 1000
    return _plain(one), _plain(other)


def _plain(value: Decimal) -> str:
    text = f"{value.normalize():f}"
    return f"({text})" if value < 0 else text
