"""A figure or a date has to be in a cited source, and to belong to the same thing there."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from byline.checks.agreement import Fit, is_same_kind
from byline.checks.company import company, resemblance
from byline.checks.contrasts import clash, labels
from byline.checks.page import Line
from byline.checks.places import Place, is_page_date, places_anywhere, places_in
from byline.checks.statement import Finding, Statement
from byline.checks.sums import is_calculated
from byline.text.figures import mentions_in
from byline.text.mentions import Date, Figure, Firmness, Mention

# On a scale where a figure in its own sentence, word for word, scores 1.
_SETTLED = 0.8
_CLEAR_RIVAL = 0.45
_LEAD = 0.15


@dataclass
class Trace:
    """The search for one figure or date of a statement."""

    statement: Statement
    mention: Mention

    def score(self, place: Place) -> float:
        """How much `place` looks like the spot from which the figure was taken."""
        beside = resemblance(self._company, company(place.line.folded, *place.mention[:2]))
        return (2 * beside + self.statement.likeness(place.line)) / 3

    @cached_property
    def _company(self) -> dict[tuple[str, bool], float]:
        return company(self.statement.folded, *self.mention[:2])

    @cached_property
    def places(self) -> list[Place]:
        """Best first. The whole of a source is read only when the likeliest lines leave a doubt."""
        found = list(places_in(self.statement.near, self.mention, self.statement))
        if not any(place.fit >= Fit.ROUNDED and self.score(place) >= _CLEAR_RIVAL for place in found):
            found += places_anywhere(self.mention, self.statement)
        return sorted(found, key=lambda place: (place.fit < Fit.ROUNDED, -self.score(place)))

    @cached_property
    def best(self) -> float:
        return self.score(self.places[0]) if self.places else 0

    def rival(self, others: list["Trace"]) -> Place | None:
        """A different figure that stands where this one should, and that no other of the statement's explains."""
        if self.best >= 1 - _LEAD / 2:
            return None
        own = {(place.line, place.mention) for place in self.places}
        rivals = [
            (self.score(place := Place(line, held, Fit.NONE)), place)
            for line in self.statement.near
            for held in line.mentions
            if (line, held) not in own and held.firmness >= min(self.mention.firmness, Firmness.LOOSE)
        ]
        for score, place in sorted(rivals, key=lambda each: -each[0]):
            is_alike = any(is_same_kind(a, b) for a in self.mention.readings for b in place.mention.readings)
            if score < max(_CLEAR_RIVAL if is_alike else _SETTLED, self.best + _LEAD):
                continue
            if not any(other.explains(place, score) for other in others if other is not self):
                return place
        return None

    def explains(self, place: Place, score: float) -> bool:
        return any(own[:2] == place[:2] and self.score(own) >= score - _LEAD for own in self.places)


def traces(statement: Statement) -> list[Trace]:
    return [Trace(statement, mention) for mention in statement.mentions]


def figure_lines(statement: Statement) -> list[Line]:
    """Where its figures and dates were found."""
    return [t.places[0].line for t in traces(statement) if t.mention.firmness is Firmness.FIRM and t.places]


def wrong_figures(statement: Statement) -> Iterator[Finding]:
    every = traces(statement)
    for trace in every:
        if is_calculated(trace.mention, statement.setting.sums):
            continue
        if finding := (_misplaced if _is_held(trace) else _missing)(trace, every):
            yield finding


def _is_held(trace: Trace) -> bool:
    return (
        trace.mention.firmness is Firmness.IDIOM
        or bool(trace.places)
        or is_page_date(trace.mention, trace.statement)
    )


def _missing(trace: Trace, every: list[Trace]) -> Finding:
    statement, mention = trace.statement, trace.mention
    rival = trace.rival(every)
    reason = f'"{statement.shown(mention)}" is not in {statement.marks}'
    reason += f'; [{rival.line.page.number}] has "{_shown(rival)}".' if rival else "."
    is_figure = isinstance(mention.readings[0], Figure)
    is_sure = mention.firmness is Firmness.FIRM or bool(rival and is_figure)
    return Finding(reason, is_hard=is_sure and not _has_excuse(trace, rival))


def _has_excuse(trace: Trace, rival: Place | None) -> bool:
    """Reasons why a reader might find it in the source, where the rules cannot."""
    statement, readings = trace.statement, trace.mention.readings
    if any(page.language not in ("en", "ja") for page in statement.foreign):
        return True
    if rival:
        return False
    if any(readings[0] in asked.readings for asked in mentions_in(statement.setting.topic)):
        return True
    undated = (line for line in statement.near[:2] if not line.page.source.published)
    held = (each for line in undated for mention in line.mentions for each in mention.readings)
    return isinstance(readings[0], Date) and any(isinstance(e, Date) and (e.shift or e.weekday) for e in held)


def _misplaced(trace: Trace, every: list[Trace]) -> Finding | None:
    statement, mention = trace.statement, trace.mention
    shown, places = statement.shown(mention), trace.places
    is_idiom = mention.firmness is Firmness.IDIOM
    if places and not is_idiom:
        best, number = places[0], places[0].line.page.number
        if best.fit is Fit.OTHER_UNIT:
            return Finding(f'[{number}] has "{_shown(best)}", which may not be in the unit of "{shown}".')
        if isinstance(mention.readings[0], Figure) and (own := labels(statement.folded, mention)):
            likely = [place for place in places if trace.score(place) >= trace.best - _CLEAR_RIVAL]
            theirs = [labels(place.line.folded, place.mention) for place in likely]
            clashes = [clash(own, each) for each in theirs]
            if all(clashes) and clashes[0]:
                return Finding(
                    f'In [{number}], "{shown}" goes with "{clashes[0][1]}", not "{clashes[0][0]}".'
                )
            if "toll" in own and "toll" in theirs[0] and not clashes[0] and trace.best >= _LEAD:
                return None
    if (rival := trace.rival(every)) and (not is_idiom or trace.score(rival) >= _SETTLED):
        return Finding(f'It says "{shown}" where [{rival.line.page.number}] has "{_shown(rival)}".')
    if places and mention.firmness is Firmness.FIRM and not any(_is_on_subject(p, statement) for p in places):
        return Finding(f'[{places[0].line.page.number}] has "{shown}" only beside another subject.')
    return None


def _is_on_subject(place: Place, statement: Statement) -> bool:
    if place.line.page in statement.foreign or isinstance(place.mention.readings[0], Date):
        return True
    subject = {stem for stem in statement.stems if not stem[0].isdigit()}
    return len(subject) < 3 or any(subject & line.stems for line in (place.line, *place.line.around))


def _shown(place: Place) -> str:
    return place.line.text[place.mention.start : place.mention.end]
