"""A figure or a date has to be in the prose of a cited source, and to belong to the same thing there."""

import re
from decimal import Decimal

from byline.checks.agreement import Fit, digits_of, figure_fit
from byline.checks.amounts import Amount
from byline.checks.figure_match import FigureMatch
from byline.checks.findings import Appeal, Finding
from byline.checks.occurrences import Occurrence, is_source_date
from byline.checks.periods import agreement
from byline.checks.senses import (
    clash,
    is_told_as_result,
    labels,
    says_forecast,
    says_result,
    shares_a_sense,
    sign_words,
)
from byline.checks.sentence import Sentence
from byline.checks.thresholds import CERTAIN, FEWEST_SUBJECT_WORDS, LEAD, LIKELY, RELATED_WORDS
from byline.checks.words import either, en, ja, script_of
from byline.text.figures import hedged_span, mentions_in
from byline.text.folding import fold
from byline.text.mentions import Date, Figure, Firmness, Mention
from byline.text.units import MONEY, OPTIONAL, PERCENT, SUFFIXES

NOT_FOUND = ("figure_not_found", "figure_nearest")

# "The two firms": the source names them, and the writer counts.
_COUNTED_AT_A_GLANCE = (Figure(Decimal(2)), Figure(Decimal(3)))
_FROM_ANOTHER_DATE = either(en.FROM_ANOTHER_DATE, ja.FROM_ANOTHER_DATE)
_MONTHS_OF_TERM = re.compile("[0-9][-~][0-9]{1,2}月期")
_TWINS_WITHIN = 20  # Lines.
_DAYS = (*SUFFIXES["day"], *SUFFIXES["week"])


def prose_finding(match: FigureMatch, every: list[FigureMatch]) -> Finding | None:
    """`every` has a match for each figure and date of the sentence."""
    return (_misplaced if _is_held(match) else _missing)(match, every)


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
    if _is_unstated_start(mention, sentence):
        return None
    if not other_figure and _is_span_of_years(mention, sentence):
        return None
    is_figure = isinstance(reading, Figure)
    is_sure = mention.firmness is Firmness.FIRM or bool(other_figure and is_figure)
    appeal: Appeal = "working" if is_sure and not _may_be_derived(match, other_figure) else "quote"
    if other_figure:
        rule = _difference(reading, other_figure.mention.readings[0])
        is_disputed = rule != "figure_differs" and appeal == "working"
        return _finding(rule, match, other_figure, "dispute" if is_disputed else appeal)
    if nearest := match.nearest_figure(every):
        return _finding("figure_nearest", match, nearest, appeal)
    return Finding(
        "figure_not_found", {"said": sentence.shown(mention), "marks": sentence.marks}, appeal, mention
    )


def _difference(own: Figure | Date, theirs: Figure | Date) -> str:
    if isinstance(own, Figure) and isinstance(theirs, Figure):
        kinds = {own.unit.kind, theirs.unit.kind}
        if own.value == theirs.value and len(kinds) == 2 and kinds <= MONEY:
            return "currency"
        has_scale_word = max(own.step, theirs.step) > 1
        if (
            own.unit == theirs.unit
            and own.value != theirs.value
            and has_scale_word
            and digits_of(own.value) == digits_of(theirs.value)
        ):
            return "scale"
    return "figure_differs"


def _finding(
    rule: str, match: FigureMatch, spot: Occurrence, appeal: Appeal = "quote", **words: str
) -> Finding:
    sentence, mention = match.sentence, match.mention
    said, theirs = sentence.shown(mention), _shown(spot)
    if fold(said) == fold(theirs) or rule == "sign":  # What differs is a word beside the figure.
        said, theirs = _with_hedge(sentence.words, mention), _with_hedge(spot.line.text, spot.mention)
    values = {"said": said, "marks": sentence.marks, "theirs": theirs, **words}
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


def _is_unstated_start(mention: Mention, sentence: Sentence) -> bool:
    """The 4 of 4~9月期, where the source calls it the half year to September."""
    is_start = isinstance(mention.readings[0], Date) and _MONTHS_OF_TERM.match(
        sentence.folded, mention.end - 1
    )
    return bool(is_start) and not any(_MONTHS_OF_TERM.search(line.folded) for line in sentence.near)


def _is_span_of_years(mention: Mention, sentence: Sentence) -> bool:
    """From one year at hand to another, to the year that a source opens with, or to today."""
    span = mention.readings[0]
    if not isinstance(span, Figure) or span.unit.kind != "months":
        return False
    near = (each for line in sentence.near[:2] for each in line.mentions)
    readings = (each.readings[0] for each in (*sentence.mentions, *mentions_in(sentence.before), *near))
    years = {each.year for each in readings if isinstance(each, Date) and each.year}
    written = {day.year for source in sentence.sources for day in source.written}
    openings = (each.readings[0] for source in sentence.sources for each in source.line(0).mentions)
    subjects = {each.year for each in openings if isinstance(each, Date)}
    ends = years | written | subjects | {sentence.context.today.year}
    gaps = (
        Figure(Decimal(end - start), SUFFIXES["year"][0]) for start in years for end in ends if end > start
    )
    return any(figure_fit(span, gap) >= Fit.ROUNDED for gap in gaps)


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
        likely = [spot for spot in occurrences if match.score(spot) >= match.best - LIKELY]
        for rule, differs in _DIFFERENCES.items():
            if match.amount and all(
                spot.amount and differs(match, match.amount, spot, spot.amount) for spot in likely
            ):
                return _finding(rule, match, best, "dispute" if rule == "sign" else "quote")
        if isinstance(mention.readings[0], Figure) and (own := labels(sentence.folded, mention)):
            theirs = [labels(spot.line.folded, spot.mention) for spot in likely]
            clashes = [clash(own, each) for each in theirs]
            if all(clashes) and clashes[0]:
                return _finding(
                    "figure_label", match, best, figure=shown, said=clashes[0][0], theirs=clashes[0][1]
                )
            if "toll" in own and "toll" in theirs[0] and not clashes[0] and match.best >= LEAD:
                return None
    if match.amount and occurrences and (headings := _other_heading(match)):
        return _finding(
            "figure_label", match, occurrences[0], figure=shown, said=headings[0], theirs=headings[1]
        )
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


def _has_other_sign(match: FigureMatch, own: Amount, spot: Occurrence, theirs: Amount) -> bool:
    if own.mention.is_negative == theirs.mention.is_negative:
        return False
    unsigned = theirs if own.mention.is_negative else own
    words = sign_words(unsigned.lead + unsigned.tail)
    return not words.outgoing and bool(words.gain or unsigned.rises)


def is_of_other_period(match: FigureMatch, own: Amount, spot: Occurrence, theirs: Amount) -> bool:
    """Only where the source's sentence gives the stated period to another of its figures."""
    if not (own.periods and (theirs.periods or theirs.is_baseline)) or agreement(own.periods, theirs.periods):
        return False
    if own.is_baseline and theirs.is_baseline and not theirs.periods:
        return False  # In "from 443 stores in 42 states in 2023", the year is that of both.
    alike = (
        each for each in spot.line.amounts if each.figure.unit == theirs.figure.unit and not each.is_change
    )
    return not theirs.is_change and any(agreement(own.periods, each.periods) for each in alike)


def _is_forecast(match: FigureMatch, own: Amount, spot: Occurrence, theirs: Amount) -> bool:
    """English says "expects" before the figure. Japanese says 予想 just before it, or 見込む after it."""
    text, start = spot.line.folded, spot.mention.start
    told = theirs.lead + text[start:] if script_of(text) == "ja" else text[:start]
    if (
        theirs.is_baseline
        or not is_told_as_result(match.sentence.folded)
        or says_forecast(match.sentence.before)
    ):
        return False
    return says_forecast(told) and not says_result(told if script_of(text) == "ja" else theirs.lead)


_DIFFERENCES = {"sign": _has_other_sign, "figure_period": is_of_other_period, "forecast": _is_forecast}


def _other_heading(match: FigureMatch) -> tuple[str, str] | None:
    """The heading that the sentence names and the figure's own, where both head sentences of one pattern."""
    spots, words = match.occurrences, match.sentence.stems
    line = spots[0].line
    own = line.source.heading_over(line)
    if (
        not own
        or len(
            {
                spot.line
                for spot in spots
                if spot.fit >= Fit.ROUNDED and match.score(spot) >= match.best - LEAD
            }
        )
        > 1
    ):
        return None
    pattern = {stem for stem in line.stems if not stem[0].isdigit()}
    for twin in line.source.around(line, _TWINS_WITHIN):
        heading = line.source.heading_over(twin)
        if (
            heading
            and heading is not own
            and pattern == {stem for stem in twin.stems if not stem[0].isdigit()}
        ):
            name = {stem for stem in heading.stems if not stem[0].isdigit()}
            if name - own.stems and name <= words and not (own.stems - name) & words:
                return heading.text, own.text
    return None


def _is_on_subject(spot: Occurrence, sentence: Sentence) -> bool:
    held = spot.mention.readings[0]
    if spot.line.source in sentence.foreign or isinstance(held, Date):
        return True
    is_measure = held.unit.kind not in {*OPTIONAL, *MONEY, PERCENT.kind}  # Its unit says what it is of.
    if is_measure or shares_a_sense(sentence.folded, spot.line.folded):
        return True
    subject = {stem for stem in sentence.stems if not stem[0].isdigit()}
    if len(subject) < FEWEST_SUBJECT_WORDS or any(
        subject & line.stems for line in spot.line.source.around(spot.line)
    ):
        return True
    own = {each.readings[0] for each in sentence.mentions}
    return sum(each.readings[0] in own for each in spot.line.mentions) >= RELATED_WORDS


def _with_hedge(text: str, mention: Mention) -> str:
    start, end = hedged_span(fold(text).lower(), mention)
    return text[start - (text[start - 1 : start] in ("-", "−", "△", "▲")) : end]


def _shown(spot: Occurrence) -> str:
    return spot.line.text[spot.mention.start : spot.mention.end]
