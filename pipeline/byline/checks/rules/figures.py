"""A figure or a date has to be in a cited source, and to belong to the same thing there."""

from collections.abc import Iterator
from decimal import Decimal

from byline.checks.agreement import Fit
from byline.checks.figure_match import FigureMatch, figure_matches
from byline.checks.findings import Appeal, Finding
from byline.checks.occurrences import Occurrence, is_source_date, occurrences_in
from byline.checks.senses import clash, labels, shares_a_sense
from byline.checks.sentence import Sentence
from byline.checks.source_index import SourceSentence
from byline.checks.sums import is_calculated
from byline.checks.thresholds import CERTAIN, FEWEST_SUBJECT_WORDS, LEAD, LIKELY
from byline.checks.words import either, en, ja
from byline.text.mentions import Date, Figure, Firmness
from byline.text.units import SUFFIXES

# "The two firms": the source names them, and the writer counts.
_COUNTED_AT_A_GLANCE = (Figure(Decimal(2)), Figure(Decimal(3)))
_FROM_ANOTHER_DATE = either(en.FROM_ANOTHER_DATE, ja.FROM_ANOTHER_DATE)
_DAYS = (*SUFFIXES["day"], *SUFFIXES["week"])


def figure_lines(sentence: Sentence) -> Iterator[SourceSentence]:
    """Where its figures and dates stand."""
    for mention in sentence.mentions:
        if mention.firmness is Firmness.FIRM:
            near = next(occurrences_in(sentence.near[:1], mention, sentence), None)
            yield from (
                spot.line for spot in ([near] if near else FigureMatch(sentence, mention).occurrences[:1])
            )


def wrong_figures(sentence: Sentence) -> Iterator[Finding]:
    every = figure_matches(sentence)
    for match in every:
        if is_calculated(match.mention, sentence.context.sums):
            continue
        if finding := (_misplaced if _is_held(match) else _missing)(match, every):
            yield finding


def _is_held(match: FigureMatch) -> bool:
    return (
        match.mention.firmness is Firmness.IDIOM
        or bool(match.occurrences)
        or is_source_date(match.mention, match.sentence)
    )


def _missing(match: FigureMatch, every: list[FigureMatch]) -> Finding | None:
    sentence, mention = match.sentence, match.mention
    other_figure, reading = match.competing_figure(every), mention.readings[0]
    if not other_figure and mention.firmness is Firmness.LOOSE and reading in _COUNTED_AT_A_GLANCE:
        return None
    is_figure = isinstance(reading, Figure)
    is_sure = mention.firmness is Firmness.FIRM or bool(other_figure and is_figure)
    appeal: Appeal = "working" if is_sure and not _may_be_derived(match, other_figure) else "quote"
    if other_figure:
        return _finding("figure_differs", match, other_figure, appeal)
    return Finding(
        "figure_not_found", {"said": sentence.shown(mention), "marks": sentence.marks}, appeal, mention
    )


def _finding(
    rule: str, match: FigureMatch, spot: Occurrence, appeal: Appeal = "quote", **words: str
) -> Finding:
    sentence, mention = match.sentence, match.mention
    values = {"said": sentence.shown(mention), "marks": sentence.marks, "theirs": _shown(spot), **words}
    return Finding(rule, {**values, "source": spot.line.source.number}, appeal, mention, spot.line)


def _may_be_derived(match: FigureMatch, other_figure: Occurrence | None) -> bool:
    """Reasons why a reader might find it in the source, where the rules cannot."""
    sentence, readings = match.sentence, match.mention.readings
    if any(source.language not in ("en", "ja") for source in sentence.foreign):
        return True
    if other_figure:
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


def _misplaced(match: FigureMatch, every: list[FigureMatch]) -> Finding | None:
    sentence, mention = match.sentence, match.mention
    shown, occurrences = sentence.shown(mention), match.occurrences
    is_idiom = mention.firmness is Firmness.IDIOM
    if occurrences and not is_idiom:
        best = occurrences[0]
        if best.fit is Fit.DOUBTFUL:
            return _finding("figure_unit", match, best)
        if isinstance(mention.readings[0], Figure) and (own := labels(sentence.folded, mention)):
            likely = [spot for spot in occurrences if match.score(spot) >= match.best - LIKELY]
            theirs = [labels(spot.line.folded, spot.mention) for spot in likely]
            clashes = [clash(own, each) for each in theirs]
            if all(clashes) and clashes[0]:
                return _finding(
                    "figure_label", match, best, figure=shown, said=clashes[0][0], theirs=clashes[0][1]
                )
            if "toll" in own and "toll" in theirs[0] and not clashes[0] and match.best >= LEAD:
                return None
    if (other_figure := match.competing_figure(every)) and (
        not is_idiom or match.score(other_figure) >= CERTAIN
    ):
        return _finding("figure_misplaced", match, other_figure)
    if (
        occurrences
        and mention.firmness is Firmness.FIRM
        and not any(_is_on_subject(p, sentence) for p in occurrences)
    ):
        return _finding("figure_off_subject", match, occurrences[0])
    return None


def _is_on_subject(spot: Occurrence, sentence: Sentence) -> bool:
    if spot.line.source in sentence.foreign or isinstance(spot.mention.readings[0], Date):
        return True
    if shares_a_sense(sentence.folded, spot.line.folded):
        return True
    subject = {stem for stem in sentence.stems if not stem[0].isdigit()}
    return len(subject) < FEWEST_SUBJECT_WORDS or any(
        subject & line.stems for line in spot.line.source.around(spot.line)
    )


def _shown(spot: Occurrence) -> str:
    return spot.line.text[spot.mention.start : spot.mention.end]
