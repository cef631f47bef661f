"""A figure or a date has to be in a cited source, and to belong to the same thing there."""

import re
from collections.abc import Iterator
from decimal import Decimal

from byline.checks.agreement import Fit
from byline.checks.contrasts import clash, labels, shares_a_sense
from byline.checks.page import Line
from byline.checks.places import Place, is_page_date, places_in
from byline.checks.statement import Finding, Statement
from byline.checks.sums import is_calculated
from byline.checks.trace import CERTAIN, LEAD, LIKELY, Trace, traces
from byline.text.mentions import Date, Figure, Firmness
from byline.text.units import SUFFIXES

# "The two firms": the source names them, and the writer counts.
_COUNTED_AT_A_GLANCE = (Figure(Decimal(2)), Figure(Decimal(3)))
_FROM_ANOTHER_DATE = re.compile(
    r"(?i)[同翌前][年月日]|翌[0-9]|[年月日][後前]"
    r"|\b(?:that|same|following|previous|the next) (?:year|month|day)"
    r"|\b(?:year|month|day)s? (?:later|earlier|ago)"
)
_DAYS = (*SUFFIXES["day"], *SUFFIXES["week"])


def figure_lines(statement: Statement) -> Iterator[Line]:
    """Where its figures and dates stand."""
    for mention in statement.mentions:
        if mention.firmness is Firmness.FIRM:
            near = next(places_in(statement.near[:1], mention, statement), None)
            yield from (place.line for place in ([near] if near else Trace(statement, mention).places[:1]))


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


def _missing(trace: Trace, every: list[Trace]) -> Finding | None:
    statement, mention = trace.statement, trace.mention
    rival, reading = trace.rival(every), mention.readings[0]
    if not rival and mention.firmness is Firmness.LOOSE and reading in _COUNTED_AT_A_GLANCE:
        return None
    reason = f'"{statement.shown(mention)}" is not in {statement.marks}'
    reason += f'; [{rival.line.page.number}] has "{_shown(rival)}".' if rival else "."
    is_figure = isinstance(reading, Figure)
    is_sure = mention.firmness is Firmness.FIRM or bool(rival and is_figure)
    return Finding(reason, is_hard=is_sure and not _has_excuse(trace, rival))


def _has_excuse(trace: Trace, rival: Place | None) -> bool:
    """Reasons why a reader might find it in the source, where the rules cannot."""
    statement, readings = trace.statement, trace.mention.readings
    if any(page.language not in ("en", "ja") for page in statement.foreign):
        return True
    if rival:
        return False
    if readings[0] in (*statement.setting.topic_figures, Date(statement.setting.today.year)):
        return True
    if _may_be_worked_out(readings[0], statement):
        return True
    undated = (line for line in statement.near[:2] if not line.page.source.published)
    held = (mention.readings[0] for line in undated for mention in line.mentions)
    own = readings[0]
    return isinstance(own, Date) and any(isinstance(each, Date) and _may_be(each, own) for each in held)


def _may_be_worked_out(reading: Figure | Date, statement: Statement) -> bool:
    """A span from the dates at its ends, or a date from 同年 or "two years later"."""
    lines = statement.near[:2]
    if isinstance(reading, Date):
        return any(_FROM_ANOTHER_DATE.search(line.folded) for line in lines)
    dates = sum(isinstance(mention.readings[0], Date) for line in lines for mention in line.mentions)
    return dates > 1 and (reading.unit.kind == "months" or reading.unit in _DAYS)


def _may_be(held: Date, claimed: Date) -> bool:
    """On a page with no date, "Tuesday" may be any day, and "June" any June."""
    return not held.year and held.month in (0, claimed.month) and held.day in (0, claimed.day)


def _misplaced(trace: Trace, every: list[Trace]) -> Finding | None:
    statement, mention = trace.statement, trace.mention
    shown, places = statement.shown(mention), trace.places
    is_idiom = mention.firmness is Firmness.IDIOM
    if places and not is_idiom:
        best, number = places[0], places[0].line.page.number
        if best.fit is Fit.DOUBTFUL:
            return Finding(f'[{number}] has "{_shown(best)}", which may not mean "{shown}".')
        if isinstance(mention.readings[0], Figure) and (own := labels(statement.folded, mention)):
            likely = [place for place in places if trace.score(place) >= trace.best - LIKELY]
            theirs = [labels(place.line.folded, place.mention) for place in likely]
            clashes = [clash(own, each) for each in theirs]
            if all(clashes) and clashes[0]:
                return Finding(
                    f'In [{number}], "{shown}" goes with "{clashes[0][1]}", not "{clashes[0][0]}".'
                )
            if "toll" in own and "toll" in theirs[0] and not clashes[0] and trace.best >= LEAD:
                return None
    if (rival := trace.rival(every)) and (not is_idiom or trace.score(rival) >= CERTAIN):
        return Finding(f'It says "{shown}" where [{rival.line.page.number}] has "{_shown(rival)}".')
    if places and mention.firmness is Firmness.FIRM and not any(_is_on_subject(p, statement) for p in places):
        return Finding(f'[{places[0].line.page.number}] has "{shown}" only beside another subject.')
    return None


def _is_on_subject(place: Place, statement: Statement) -> bool:
    if place.line.page in statement.foreign or isinstance(place.mention.readings[0], Date):
        return True
    if shares_a_sense(statement.folded, place.line.folded):
        return True
    subject = {stem for stem in statement.stems if not stem[0].isdigit()}
    return len(subject) < 5 or any(subject & line.stems for line in place.line.page.around(place.line))


def _shown(place: Place) -> str:
    return place.line.text[place.mention.start : place.mention.end]
