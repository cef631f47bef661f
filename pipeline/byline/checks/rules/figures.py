"""A figure or a date has to come from a cited source: from a cell, from its prose, or by arithmetic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from weakref import WeakKeyDictionary

from byline.checks.agreement import Fit
from byline.checks.amounts import Amount, is_compared_with
from byline.checks.cell_index import Entry, label_words
from byline.checks.cell_match import CellMatch
from byline.checks.derivation import Derivation, Step
from byline.checks.directions import Direction
from byline.checks.figure_match import FigureMatch, figure_matches
from byline.checks.findings import Appeal, Finding
from byline.checks.occurrences import Occurrence
from byline.checks.periods import is_period_of, period_of, years_in
from byline.checks.rules.cells import cell_finding, likeliest_cell
from byline.checks.rules.prose_figures import NOT_FOUND, is_of_other_period, prose_finding
from byline.checks.sentence import Sentence
from byline.checks.source_index import SourceSentence
from byline.checks.sums import is_calculated
from byline.checks.thresholds import LEAD, LIKELY
from byline.text.mentions import Date, Firmness, Mention
from byline.text.units import PERCENT


@dataclass(frozen=True)
class Origin:
    """Where a figure comes from, with the arithmetic if any, or else what is wrong with it."""

    lines: Sequence[SourceSentence] = ()
    working: str = ""
    finding: Finding | None = None


# The rule, the evidence and the judge all ask for the same sentence.
_origins: WeakKeyDictionary[Sentence, list[Origin]] = WeakKeyDictionary()


def origins_of(sentence: Sentence) -> list[Origin]:
    if sentence not in _origins:
        _origins[sentence] = [] if sentence.is_too_long else _Figures(sentence).origins()
    return _origins[sentence]


def wrong_figures(sentence: Sentence) -> Iterator[Finding]:
    return (origin.finding for origin in origins_of(sentence) if origin.finding)


def figure_lines(sentence: Sentence) -> Iterator[SourceSentence]:
    """Where its figures and dates stand, and the inputs of those that were worked out."""
    return (line for origin in origins_of(sentence) for line in origin.lines)


def is_from_tables(sentence: Sentence) -> bool:
    """Whether its amounts all come from cells."""
    amounts = {amount.mention for amount in sentence.amounts}
    origins = zip(sentence.mentions, origins_of(sentence), strict=False)
    lines = [line for mention, origin in origins if mention in amounts for line in origin.lines]
    return bool(lines) and all(line.source.is_in_table(line) for line in lines)


def workings(sentence: Sentence) -> list[str]:
    return [origin.working for origin in origins_of(sentence) if origin.working]


class _Figures:
    """Those of one sentence, which are one another's baselines and inputs."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self._prose = figure_matches(sentence)
        self._cells = {amount: CellMatch(sentence, amount) for amount in sentence.amounts}
        self._derived: set[Amount] = set()

    def origins(self) -> list[Origin]:
        if self._prose and _is_copied(self._sentence):
            return [Origin(self._sentence.near[:1])]
        # Changes come last, since their inputs may have to be worked out first.
        ordered = sorted(self._prose, key=lambda match: bool(match.amount and match.amount.is_change))
        found = {
            each: self._of_amount(each, each.amount) if each.amount else self._of_other(each)
            for each in ordered
        }
        return [found[match] for match in self._prose]

    def _of_other(self, match: FigureMatch) -> Origin:
        """A date, a time or a small count. A table's heading vouches for the period of its cells."""
        period = period_of(self._sentence.folded, match.mention)
        entries = [entry for cells in self._cells.values() for entry in (*cells.holders[:1], *cells.named)]
        if (years := years_in(match.mention)) and any(years <= len(each.other_periods()) for each in entries):
            return Origin()
        if period and any(is_period_of(period, entry.periods) for entry in entries):
            return Origin()
        if (
            self._cells
            and _is_relative(match.mention)
            and is_compared_with(self._sentence.folded.lower(), *match.mention[:2])
        ):
            return Origin()  # "Below last year's" counts from the figure's own year.
        return Origin() if is_calculated(match.mention, self._sentence) else self._in_prose(match)

    def _of_amount(self, match: FigureMatch, amount: Amount) -> Origin:
        cells = self._cells[amount]
        entry, doubt = self._likeliest[amount]
        if entry and not doubt and cells.overlap(entry):
            return Origin([cells.line_of(entry)])
        prose = self._in_prose(match)
        if not prose.finding and _is_prose_enough(match, cells, doubt):
            return prose
        derivation = Derivation(cells, self._sourced(amount), self._cell_beside(amount))
        is_misplaced = prose.finding and prose.finding.rule == "figure_misplaced"
        if not is_misplaced and (step := derivation.proof()):
            self._derived.add(amount)
            return (
                Origin(step.lines, finding=_reversed(amount, derivation.direction, step))
                if derivation.is_reversed(step)
                else Origin(step.lines, step.working)
            )
        if is_calculated(match.mention, self._sentence):
            self._derived.add(amount)
            return Origin()
        is_stray = prose.finding or not any(_names_the_row(spot, cells) for spot in match.occurrences)
        is_weak = match.best < (LIKELY if is_stray else LEAD) and not (doubt and doubt.hard)
        if is_weak and (right := derivation.right_change()):
            appeal: Appeal = "quote" if entry or match.occurrences else "working"
            return Origin(right.lines, finding=_miscalculated(amount, right, self._sentence, appeal))
        return _without_arithmetic(match, prose, cells, entry, doubt)

    def _in_prose(self, match: FigureMatch) -> Origin:
        is_firm = match.mention.firmness is Firmness.FIRM
        lines = [spot.line for spot in match.occurrences[:1] if is_firm]
        return Origin(lines, finding=prose_finding(match, self._prose))

    @cached_property
    def _likeliest(self) -> dict[Amount, tuple[Entry | None, Finding | None]]:
        every = list(self._cells.values())
        return {cells.amount: likeliest_cell(cells, every) for cells in every}

    def _sourced(self, but_for: Amount) -> list[Amount]:
        in_prose = {match.amount for match in self._prose if match.amount and match.occurrences}
        held = (
            each for each, cells in self._cells.items() if cells.holders or each in in_prose | self._derived
        )
        return [amount for amount in held if amount is not but_for]

    def _cell_beside(self, amount: Amount) -> Entry | None:
        """In "rose 3% to $5", the cell of the $5 tells of what row the 3% is."""
        levels = [
            each for each in self._cells if each is not amount and not (each.is_change or each.is_baseline)
        ]
        nearest = min(levels, key=lambda each: abs(each.mention.start - amount.mention.start), default=None)
        if not nearest:
            return None
        (entry, doubt), own, theirs = self._likeliest[nearest], self._cells[amount], self._cells[nearest]
        if not entry or doubt or not theirs.overlap(entry):
            return None
        is_same_subject = own.named in ([], theirs.named) or entry.name.is_named(own.words)
        return entry if is_same_subject else None


def _is_copied(sentence: Sentence) -> bool:
    """Word for word, and with no "last year", which goes stale."""
    is_same = any(line.folded == sentence.folded for line in sentence.near[:1])
    return is_same and not any(map(_is_relative, sentence.mentions))


def _is_relative(mention: Mention) -> bool:
    return isinstance(date := mention.readings[0], Date) and bool(date.shift)


def _is_prose_enough(match: FigureMatch, cells: CellMatch, doubt: Finding | None) -> bool:
    """A table that disagrees gives way to prose that has the figure of the same thing and time."""
    if match.best < LIKELY and (not cells.named or (doubt and doubt.rule != "table_row")):
        return False
    return any(
        spot.fit >= Fit.ROUNDED
        and _names_the_row(spot, cells)
        and not (spot.amount and is_of_other_period(match, cells.amount, spot, spot.amount))
        for spot in match.occurrences
    )


def _names_the_row(spot: Occurrence, cells: CellMatch) -> bool:
    """True too where the sentence names none."""
    words = label_words(spot.line.text) if cells.named else set()
    return not cells.named or any(entry.name.is_named(words) for entry in cells.named)


def _without_arithmetic(
    match: FigureMatch, prose: Origin, cells: CellMatch, entry: Entry | None, doubt: Finding | None
) -> Origin:
    """Whichever of the prose and the tables has more to say of an amount that neither bears out well."""
    if doubt and not (prose.finding and match.best >= LIKELY):
        return Origin(finding=doubt)
    is_in_prose = any(spot.fit >= Fit.ROUNDED for spot in match.occurrences)
    if is_in_prose or (prose.finding and prose.finding.rule not in NOT_FOUND and not entry):
        return prose
    if cells.expected and not cells.amount.is_change:
        appeal = prose.finding.appeal if prose.finding and not entry else "quote"
        latest = max(cells.expected, key=lambda each: each.when)
        return Origin(finding=cell_finding("table_value", cells, latest, appeal))
    return Origin([cells.line_of(entry)]) if entry else prose


def _reversed(amount: Amount, direction: Direction | None, step: Step) -> Finding:
    first, second = (f"{each.value.normalize():,f}" for each in step.inputs)
    values = {"said": direction.word if direction else "", "first": first, "second": second}
    return Finding("direction", values, mention=amount.mention, line=next(iter(step.lines), None))


def _miscalculated(amount: Amount, step: Step, sentence: Sentence, appeal: Appeal) -> Finding:
    places = 1 - min(amount.figure.step, Decimal(1)).adjusted()
    result = f"{abs(step.result):,.{places}f}".rstrip("0").rstrip(".") + "%" * (amount.figure.unit == PERCENT)
    values = {"said": sentence.shown(amount.mention), "working": step.working, "result": result}
    return Finding("arithmetic", values, appeal, amount.mention, next(iter(step.lines), None))
