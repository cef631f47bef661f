"""Following an amount back to a cell of a table, and finding the cell that its sentence really names."""

import re
from collections.abc import Iterable, Iterator, Set
from decimal import Decimal
from functools import cached_property

from byline.checks.agreement import Fit, digits_of, figure_fit, rounds_to
from byline.checks.amounts import Amount
from byline.checks.cell_index import CHANGE_HEADING, GENERAL, Entry, label_of, label_words
from byline.checks.periods import agreement, is_other_year, is_year_before, years_in
from byline.checks.sentence import Sentence
from byline.checks.source_index import IndexedSource, SourceSentence
from byline.checks.words import either, en, ja
from byline.text.mentions import Figure
from byline.text.tables.notation import unit_in
from byline.text.units import BARE, PERCENT

_YEAR_ON_YEAR = either(en.YEAR_ON_YEAR, ja.YEAR_ON_YEAR)
_EARLIER = re.compile(ja.EARLIER)
_TERM = re.compile(f"(?:{ja.TERM})(?!末?(?:{ja.BASELINE}))")
_POWERS = [Decimal(10) ** power for power in range(-9, 13)]


class CellMatch:
    def __init__(self, sentence: Sentence, amount: Amount) -> None:
        self.sentence, self.amount = sentence, amount
        self._sources = [source for source in sentence.sources if source.cells.rows]
        self._owners = {table: source for source in self._sources for table in source.cells.tables}

    def source_of(self, entry: Entry) -> IndexedSource:
        return self._owners[entry.table]

    def line_of(self, entry: Entry) -> SourceSentence:
        return self.source_of(entry).row_of(entry)

    def named_by(self, words: Set[str]) -> list[Entry]:
        return [entry for source in self._sources for entry in source.cells.named(words)]

    @cached_property
    def words(self) -> set[str]:
        """The amount's own, and those before it as far back as it takes to name a row."""
        words: set[str] = set()
        for subject in self.amount.subjects if self._sources else ():
            words = label_words(_EARLIER.sub(" ", subject))
            if any(entry.name.required - GENERAL for entry in self.named_by(words)):
                break
        return words

    @cached_property
    def named(self) -> list[Entry]:
        """The cells, of any period, whose rows and columns the amount's words name best."""
        return best_named(self.named_by(self.words), self.words)

    @cached_property
    def hinted(self) -> list[Entry]:
        """Those that a part of their name may stand for. A "profit" with no other word is the net one."""
        words = self.words | {"net"} if "profit" in self.words else self.words
        shortened = (entry for source in self._sources for entry in source.cells.shortened_to(self.words))
        return [*best_named(self.named_by(words), words), *shortened]

    @cached_property
    def expected(self) -> list[Entry]:
        """Those of them that are of its kind and its period."""
        periods = self.amount.periods
        alike = [entry for entry in self.named if self._is_alike(entry)]
        most = max((agreement(periods, entry.periods) for entry in alike), default=0)
        if most or not periods:
            return [entry for entry in alike if agreement(periods, entry.periods) == most]
        return [entry for entry in alike if not entry.periods]

    @cached_property
    def holders(self) -> list[Entry]:
        """The cells that give its value, those that share most words with it first."""
        figure = self.amount.figure
        value = figure.value * figure.unit.size if self.amount.is_money else figure.value
        near = (entry for source in self._sources for entry in source.cells.near(value))
        found = [entry for entry in dict.fromkeys(near) if self._gives(entry)]
        found += [entry for entry in self.named if entry not in found and self._rounds(entry, entry.scales)]
        return sorted(found, key=self.overlap, reverse=True)

    @cached_property
    def rescaled(self) -> Entry | None:
        """The cell that it names, if that has its digits at another scale."""
        if self.amount.figure.unit == PERCENT:
            return None
        return next(
            (entry for entry in self.expected if entry not in self.holders and self._has_digits(entry)), None
        )

    def overlap(self, entry: Entry) -> int:
        return len(self._shared(entry) - GENERAL) or int(entry.name.is_named(self.words))

    def better_row(self, entry: Entry) -> Entry | None:
        """A cell of the same table whose name fits the words better than that of `entry`."""
        own, is_foreign = self._shared(entry), self.source_of(entry) in self.sentence.foreign
        is_named = entry.name.is_named(self.words)
        others = [each for each in self.named_by(self.words) if each.table is entry.table]
        if (
            not entry.cell.label
            and len({each.name for each in others if each.cell.group == entry.cell.group}) > 1
        ):
            return None  # It is the total of the rows that are named.
        others.sort(
            key=lambda each: (each.cell.column != entry.cell.column, each.cell.line != entry.cell.line)
        )
        for other in best_named(others, self.words):
            if other.name == entry.name and other.cell.group == entry.cell.group:
                continue
            theirs = _named_words(other, self.words, entry)
            mine = own - _common_words(entry, other) | (own & entry.name.words)
            is_fuller = not is_named or entry.name.required <= other.name.required
            if theirs - own - GENERAL or (theirs - own and is_fuller):
                if not (is_named and mine - theirs - GENERAL) and len(theirs) >= len(mine - GENERAL):
                    return other
            elif not (is_named or is_foreign) and entry.name.required and mine <= theirs and theirs - GENERAL:
                return other
        if is_named:
            return next((each for each in self.expected if entry.name.required < each.name.required), None)
        return None if is_foreign else self._better_name(entry)

    def _better_name(self, entry: Entry) -> Entry | None:
        """For a cell that the words do not name: one that they do in another table, or in part in its own."""
        if elsewhere := [each for each in self.expected if self.overlap(each) > self.overlap(entry) > 0]:
            return max(elsewhere, key=lambda each: each.when)
        if not entry.name.required - GENERAL:
            return None
        own = self._shared(entry) - GENERAL
        beside = (
            each for each in self.hinted if each in entry.column and each.name.opening & self.words - GENERAL
        )
        return next((each for each in beside if self._shared(each) - GENERAL > own), None)

    def better_period(self, entry: Entry) -> Entry | None:
        """The same thing in the period that the sentence gives, if that is not the one of `entry`."""
        if other := self._better_term(entry):
            return other
        stated = [
            each
            for each in self.amount.periods
            if not entry.column_periods or each not in entry.label.periods
        ]
        best = max(entry.other_periods(), key=lambda each: agreement(stated, each.periods), default=None)
        if best and agreement(stated, best.periods) > agreement(stated, entry.periods):
            return best
        if is_other_year(stated, entry.periods):  # Each year may have a table of its own.
            twins = (each for each in self.expected if each.name.required <= entry.words)
            return next((each for each in twins if agreement(stated, each.periods)), None)
        return None

    def _better_term(self, entry: Entry) -> Entry | None:
        """A filing names its columns without dates too, as in 第8期."""
        said = _TERM.findall(self.amount.lead) if not (self.amount.is_change or self.amount.periods) else []
        if len(said) != 1 or said[0] in entry.description or not _TERM.search(entry.description):
            return None
        return next((each for each in entry.other_periods() if said[0] in each.description), None)

    def earlier(self, entry: Entry) -> list[Entry]:
        """What it may be compared with: the stated period, or else the year before and the period before."""
        amount, others = self.amount, entry.other_periods()
        before = [each for each in others if each.when < entry.when]
        stated = [
            each
            for each in (others if amount.against else before)
            if agreement(amount.against or amount.periods, each.periods)
        ]
        year_before = [each for each in before if is_year_before(max(each.periods), max(entry.periods))]
        if stated or (year_before and _YEAR_ON_YEAR.search(self.sentence.folded)):
            return stated or year_before
        return list(dict.fromkeys(year_before + before[-1:]))

    def years_before(self, entry: Entry) -> list[Entry]:
        """The same thing as many years earlier as a span in the sentence says."""
        spans = {years for each in self.sentence.mentions if (years := years_in(each))}
        return [each for each in entry.other_periods() if entry.when[0] - each.when[0] in spans]

    def better_column(self, entry: Entry) -> Entry | None:
        """A cell of the same row under a heading that the words name, where they name none of `entry`'s."""
        for other in entry.row:
            theirs = [each for each in other.headings if each not in entry.headings]
            own = [each for each in entry.headings if each not in other.headings]
            gained = {word for each in theirs if each.is_named(self.words) for word in each.required}
            lost = {word for each in own for word in each.required & self.words} - other.words
            is_told_apart = any(each.required for each in own) and other.is_percent == entry.is_percent
            if is_told_apart and gained - entry.words - GENERAL and not lost - GENERAL:
                alike = [other, *(each for each in other.other_periods() if each in entry.row)]
                return max(alike, key=lambda each: agreement(entry.periods, each.periods))
        return None

    def _shared(self, entry: Entry) -> Set[str]:
        """A total, or a row with no label, is of what the caption says."""
        is_total = not entry.name.required - GENERAL
        return self.words & (entry.words | label_of(entry.table.caption).words if is_total else entry.words)

    def _is_alike(self, entry: Entry) -> bool:
        unit = self.amount.figure.unit
        if entry.is_percent:
            return unit in (PERCENT, BARE) or unit.kind == "points"
        is_amount = (
            len(entry.scales) > 1 and self.amount.is_change and not CHANGE_HEADING.search(entry.description)
        )
        return unit != PERCENT or (1 in entry.scales and not is_amount)

    def _gives(self, entry: Entry) -> bool:
        step = Decimal(1).scaleb(int(entry.value.as_tuple().exponent))
        return self._is_alike(entry) and any(
            figure_fit(claimed, Figure(abs(entry.value) * factor, claimed.unit, step * factor)) >= Fit.ROUNDED
            for claimed, factor in self._factors(entry, entry.scales)
        )

    def _rounds(self, entry: Entry, scales: Iterable[int | Decimal]) -> bool:
        return self._is_alike(entry) and any(
            rounds_to(entry.value * factor, claimed) for claimed, factor in self._factors(entry, scales)
        )

    def _has_digits(self, entry: Entry) -> bool:
        figure = self.amount.figure
        is_whole = digits_of(entry.value) == digits_of(figure.value)
        return is_whole or (figure.value > 10 * figure.step and self._rounds(entry, _POWERS))

    def _factors(self, entry: Entry, scales: Iterable[int | Decimal]) -> Iterator[tuple[Figure, Decimal]]:
        """Each reading of the amount, with what turns the cell into its unit."""
        for claimed in self.amount.mention.readings:
            if isinstance(claimed, Figure):
                is_cents = self.amount.is_money and claimed.unit.size != 1 and "cent" not in entry.description
                for scale in (1,) if claimed.unit == PERCENT else (*scales, *self._scales_left_aside):
                    yield claimed, Decimal(scale) / (claimed.unit.size if is_cents else 1)

    @cached_property
    def _scales_left_aside(self) -> tuple[int, ...]:
        """A figure may stand as printed in a table of the draft's, or beside "in thousands"."""
        unit = unit_in(self.sentence.folded)
        return (1,) if self.sentence.text.startswith("|") or (unit and unit.scale > 1) else ()


def best_named(entries: Iterable[Entry], words: Set[str]) -> list[Entry]:
    scored = [(len(_named_words(entry, words)), entry) for entry in entries]
    most = max((score for score, _ in scored), default=0)
    return [entry for score, entry in scored if score == most]


def _named_words(entry: Entry, words: Set[str], but_for: Entry | None = None) -> Set[str]:
    """Those of its name, and of each group or heading that is named whole and that `but_for` lacks."""
    shared = [label_of(but_for.cell.group), *but_for.headings] if but_for else []
    others = [each for each in (label_of(entry.cell.group), *entry.headings) if each not in shared]
    return words & entry.name.words.union(*(each.required for each in others if each.is_named(words)))


def _common_words(one: Entry, other: Entry) -> set[str]:
    """Of the group and the headings that both stand under, which tell neither from the other."""
    theirs = [label_of(other.cell.group), *other.headings]
    return {
        word for each in (label_of(one.cell.group), *one.headings) if each in theirs for word in each.words
    }
