"""A figure or a date has to come from a cited source: from a cell, from its prose, or by arithmetic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from weakref import WeakKeyDictionary

from byline.checks.agreement import Fit
from byline.checks.amounts import Amount
from byline.checks.cell_index import Entry, label_words
from byline.checks.cell_match import CellMatch
from byline.checks.derivation import Derivation, Step
from byline.checks.figure_match import FigureMatch, figure_matches
from byline.checks.findings import Finding
from byline.checks.periods import is_period_of, period_of
from byline.checks.rules.cells import cell_finding, likeliest_cell
from byline.checks.rules.prose_figures import is_of_other_period, prose_finding
from byline.checks.sentence import Sentence
from byline.checks.source_index import SourceSentence
from byline.checks.sums import is_calculated
from byline.checks.thresholds import LEAD, LIKELY
from byline.text.mentions import Date, Firmness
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


def workings(sentence: Sentence) -> list[str]:
    return [origin.working for origin in origins_of(sentence) if origin.working]


class _Figures:
    """Those of one sentence, which are one another's baselines and inputs."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self._prose = figure_matches(sentence)
        self._cells = {amount: CellMatch(sentence, amount) for amount in sentence.amounts}

    def origins(self) -> list[Origin]:
        sentence = self._sentence
        is_copy = self._prose and any(line.folded == sentence.folded for line in sentence.near[:1])
        if is_copy and not any(
            isinstance(each.readings[0], Date) and each.readings[0].shift for each in sentence.mentions
        ):
            return [Origin(sentence.near[:1])]
        return [self._amount(match) if match.amount else self._other(match) for match in self._prose]

    def _other(self, match: FigureMatch) -> Origin:
        """A date, a time or a small count. A table's heading vouches for the period of its cells."""
        period = period_of(self._sentence.folded, match.mention)
        if period and any(is_period_of(period, entry.periods) for entry in self._entries):
            return Origin()
        return Origin() if is_calculated(match.mention, self._sentence) else self._in_prose(match)

    @cached_property
    def _entries(self) -> list[Entry]:
        return [entry for match in self._cells.values() for entry in (*match.holders[:1], *match.named)]

    def _amount(self, match: FigureMatch) -> Origin:
        assert match.amount
        cells = self._cells[match.amount]
        entry, doubt = likeliest_cell(cells, list(self._cells.values())) or (None, None)
        if entry and not doubt and cells.overlap(entry):
            return Origin([cells.line_of(entry)])
        prose = self._in_prose(match)
        if not prose.finding and self._is_prose_enough(match, cells, doubt):
            return prose
        derivation = Derivation(cells, self._sourced(match))
        if (step := derivation.proof()) and not derivation.is_reversed(step):
            return Origin(step.lines, step.working)
        if step:
            return Origin(step.lines, finding=self._reversed(match, step))
        if is_calculated(match.mention, self._sentence):
            return Origin()
        is_in_prose = any(spot.fit >= Fit.ROUNDED for spot in match.occurrences)
        is_weak = match.best < (LIKELY if prose.finding else LEAD) and not (doubt and doubt.hard)
        if is_weak and (right := derivation.right_change()):
            return Origin(right.lines, finding=self._miscalculated(match, right, is_in_prose or bool(entry)))
        if doubt and not (prose.finding and match.best >= LIKELY):
            return Origin(finding=doubt)
        if is_in_prose:
            return prose
        if (
            cells.expected
            and not match.amount.is_change
            and not (
                prose.finding
                and prose.finding.rule != "figure_not_found"
                and prose.finding.rule != "figure_nearest"
            )
        ):
            appeal = "quote" if entry or not prose.finding else prose.finding.appeal
            return Origin(finding=cell_finding("table_value", cells, _latest(cells.expected), appeal))
        return Origin([cells.line_of(entry)]) if entry else prose

    def _in_prose(self, match: FigureMatch) -> Origin:
        is_firm = match.mention.firmness is Firmness.FIRM
        lines = [spot.line for spot in match.occurrences[:1] if is_firm]
        return Origin(lines, finding=prose_finding(match, self._prose))

    @staticmethod
    def _is_prose_enough(match: FigureMatch, cells: CellMatch, doubt: Finding | None) -> bool:
        """A table that disagrees gives way to prose that has the figure of the same thing and time."""
        if not (doubt or cells.named):
            return match.best >= LIKELY
        names = {entry.name.required for entry in cells.named}
        return any(
            spot.fit >= Fit.ROUNDED
            and (
                match.score(spot) >= LIKELY
                if not names
                else any(name <= label_words(spot.line.text) for name in names)
            )
            and not (spot.amount and is_of_other_period(match, cells.amount, spot, spot.amount))
            for spot in match.occurrences
        ) and not (doubt and match.best < LIKELY and doubt.rule != "table_row")

    def _sourced(self, but_for: FigureMatch) -> list[Amount]:
        return [
            match.amount
            for match in self._prose
            if match.amount
            and match is not but_for
            and (match.occurrences or self._cells[match.amount].holders)
        ]

    def _reversed(self, match: FigureMatch, step: Step) -> Finding:
        assert match.amount and match.amount.direction
        first, second = (f"{each.value.normalize():,f}" for each in step.inputs)
        values = {"said": match.amount.direction[0], "first": first, "second": second}
        return Finding("direction", values, mention=match.mention, line=next(iter(step.lines), None))

    def _miscalculated(self, match: FigureMatch, step: Step, is_held: bool) -> Finding:
        assert match.amount
        figure = match.amount.figure
        result = abs(step.result).quantize(min(figure.step, Decimal(1)) / 10).normalize()
        values = {
            "said": self._sentence.shown(match.mention),
            "working": step.working,
            "result": f"{result:,f}{'%' if figure.unit == PERCENT else ''}",
        }
        return Finding(
            "arithmetic",
            values,
            "quote" if is_held else "working",
            match.mention,
            next(iter(step.lines), None),
        )


def _latest(entries: Sequence[Entry]) -> Entry:
    return max(entries, key=lambda entry: entry.periods)
