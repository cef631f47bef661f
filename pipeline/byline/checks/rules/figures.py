"""A figure or a date has to be in a cited source, and to belong to the same thing there."""

import re
from collections.abc import Iterator
from decimal import Decimal

from byline.checks.agreement import Fit
from byline.checks.figure_match import CERTAIN, LEAD, LIKELY, FigureMatch, traces
from byline.checks.findings import Appeal, Finding
from byline.checks.occurrences import Occurrence, is_page_date, places_in
from byline.checks.rules.contrasts import clash, labels, shares_a_sense
from byline.checks.sentence import Sentence
from byline.checks.source_index import SourceSentence
from byline.checks.sums import is_calculated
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


def figure_lines(sentence: Sentence) -> Iterator[SourceSentence]:
    """Where its figures and dates stand."""
    for mention in sentence.mentions:
        if mention.firmness is Firmness.FIRM:
            near = next(places_in(sentence.near[:1], mention, sentence), None)
            yield from (
                place.line for place in ([near] if near else FigureMatch(sentence, mention).places[:1])
            )


def wrong_figures(sentence: Sentence) -> Iterator[Finding]:
    every = traces(sentence)
    for trace in every:
        if is_calculated(trace.mention, sentence.context.sums):
            continue
        if finding := (_misplaced if _is_held(trace) else _missing)(trace, every):
            yield finding


def _is_held(trace: FigureMatch) -> bool:
    return (
        trace.mention.firmness is Firmness.IDIOM
        or bool(trace.places)
        or is_page_date(trace.mention, trace.sentence)
    )


def _missing(trace: FigureMatch, every: list[FigureMatch]) -> Finding | None:
    sentence, mention = trace.sentence, trace.mention
    rival, reading = trace.rival(every), mention.readings[0]
    if not rival and mention.firmness is Firmness.LOOSE and reading in _COUNTED_AT_A_GLANCE:
        return None
    is_figure = isinstance(reading, Figure)
    is_sure = mention.firmness is Firmness.FIRM or bool(rival and is_figure)
    appeal: Appeal = "working" if is_sure and not _has_excuse(trace, rival) else "quote"
    if rival:
        return _finding("figure_differs", trace, rival, appeal)
    return Finding(
        "figure_not_found", {"said": sentence.shown(mention), "marks": sentence.marks}, appeal, mention
    )


def _finding(
    rule: str, trace: FigureMatch, place: Occurrence, appeal: Appeal = "quote", **words: str
) -> Finding:
    sentence, mention = trace.sentence, trace.mention
    values = {"said": sentence.shown(mention), "marks": sentence.marks, "theirs": _shown(place), **words}
    return Finding(rule, {**values, "source": place.line.source.number}, appeal, mention, place.line)


def _has_excuse(trace: FigureMatch, rival: Occurrence | None) -> bool:
    """Reasons why a reader might find it in the source, where the rules cannot."""
    sentence, readings = trace.sentence, trace.mention.readings
    if any(source.language not in ("en", "ja") for source in sentence.foreign):
        return True
    if rival:
        return False
    if readings[0] in (*sentence.context.topic_figures, Date(sentence.context.today.year)):
        return True
    if _may_be_worked_out(readings[0], sentence):
        return True
    undated = (line for line in sentence.near[:2] if not line.source.published)
    held = (mention.readings[0] for line in undated for mention in line.mentions)
    own = readings[0]
    return isinstance(own, Date) and any(isinstance(each, Date) and _may_be(each, own) for each in held)


def _may_be_worked_out(reading: Figure | Date, sentence: Sentence) -> bool:
    """A span from the dates at its ends, or a date from 同年 or "two years later"."""
    lines = sentence.near[:2]
    if isinstance(reading, Date):
        return any(_FROM_ANOTHER_DATE.search(line.folded) for line in lines)
    dates = sum(isinstance(mention.readings[0], Date) for line in lines for mention in line.mentions)
    return dates > 1 and (reading.unit.kind == "months" or reading.unit in _DAYS)


def _may_be(held: Date, claimed: Date) -> bool:
    """On a page with no date, "Tuesday" may be any day, and "June" any June."""
    return not held.year and held.month in (0, claimed.month) and held.day in (0, claimed.day)


def _misplaced(trace: FigureMatch, every: list[FigureMatch]) -> Finding | None:
    sentence, mention = trace.sentence, trace.mention
    shown, places = sentence.shown(mention), trace.places
    is_idiom = mention.firmness is Firmness.IDIOM
    if places and not is_idiom:
        best = places[0]
        if best.fit is Fit.DOUBTFUL:
            return _finding("figure_unit", trace, best)
        if isinstance(mention.readings[0], Figure) and (own := labels(sentence.folded, mention)):
            likely = [place for place in places if trace.score(place) >= trace.best - LIKELY]
            theirs = [labels(place.line.folded, place.mention) for place in likely]
            clashes = [clash(own, each) for each in theirs]
            if all(clashes) and clashes[0]:
                return _finding(
                    "figure_label", trace, best, figure=shown, said=clashes[0][0], theirs=clashes[0][1]
                )
            if "toll" in own and "toll" in theirs[0] and not clashes[0] and trace.best >= LEAD:
                return None
    if (rival := trace.rival(every)) and (not is_idiom or trace.score(rival) >= CERTAIN):
        return _finding("figure_misplaced", trace, rival)
    if places and mention.firmness is Firmness.FIRM and not any(_is_on_subject(p, sentence) for p in places):
        return _finding("figure_off_subject", trace, places[0])
    return None


def _is_on_subject(place: Occurrence, sentence: Sentence) -> bool:
    if place.line.source in sentence.foreign or isinstance(place.mention.readings[0], Date):
        return True
    if shares_a_sense(sentence.folded, place.line.folded):
        return True
    subject = {stem for stem in sentence.stems if not stem[0].isdigit()}
    return len(subject) < 5 or any(subject & line.stems for line in place.line.source.around(place.line))


def _shown(place: Occurrence) -> str:
    return place.line.text[place.mention.start : place.mention.end]
