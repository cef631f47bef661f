"""What a sentence says of each of its amounts: of what, of when, and whether it is a change or a baseline."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from byline.checks.periods import Period, period_of
from byline.checks.words import either, en, ja, script_of
from byline.text.mentions import Figure, Firmness, Mention
from byline.text.units import BARE, MONEY, PERCENT

_DIRECTION = re.compile(rf"(?P<up>\b(?:{en.UP})\b|{ja.UP})|\b(?:{en.DOWN})\b|{ja.DOWN}")
_BREAK = re.compile(
    rf",(?! ?[0-9]{{4}}\b)|[;:]|\((?![^()]*\))| (?:{en.JOINS}) (?!(?<=and )(?:fiscal )?[0-9]{{4}}\b)"
)
_JAPANESE_TAIL = re.compile(r"\([^()]*\)|(?:の[黒赤]字)?[^(の]{0,6}?(?:[でとの(]|から)")
_EARLIER, _LATER = either(en.EARLIER, ja.EARLIER), either(en.LATER, ja.LATER)
_DATED = r"(?:(?:in|the|at|its|end of|fiscal|year|ended|same period|fy) ?)*"
_LEADS_BASELINE = re.compile(rf"\b(?:{en.BASELINE}) {_DATED}$")
_FOLLOWS_BASELINE = re.compile(rf"[)期末]*(?:の?実績)?(?:{ja.BASELINE})")
_WHEN = rf"(?:{en.EARLIER}|(?:[a-z]+\.? [0-9]{{1,2}}, )?[0-9]{{4}})"
_IS_BASELINE = re.compile(
    rf"\b(?!over |on )(?:{en.BASELINE}) (?:{_DATED}{_WHEN}(?:'s)? (?:[a-z]+ of )?)?"
    rf"(?:(?:{en.HEDGES}|an? (?:net )?[a-z]+ of|negative|minus) )?[-(]?$"
    rf"|(?:{ja.EARLIER})(?:実績|[のは:約 △▲])*$"
)
_CHANGE_BEFORE = re.compile(rf"(?: of| by)? (?:(?:{en.HEDGES}) )?[-+]?")
_CHANGE_AFTER = re.compile(r" (?:(?:year-o\w+-year|annual) )?|(?:の|ほど|近く|以上|余り|も)?")
_COMPARATIVE = re.compile(
    rf" (?:more|less|fewer|above|below)\b|(?:の|ほど|近く|以上|余り|も)?(?:{ja.CHANGE})"
)
_IS_REACHED = re.compile(rf"\bto (?:(?:{en.HEDGES}) )?-?$")
_IN_ORDER = either(en.IN_ORDER, ja.IN_ORDER)
_LARGEST_COUNT = 12  # A bare number up to this is mostly part of a name, as in "Scope 1".


@dataclass(eq=False)
class Amount:
    """`lead` and `tail` are its own words before and after it. `scopes` widen from them to the sentence.

    A change is the 5% of "rose 5%", and a baseline the $4 of "from $4". `direction` is the word that says
    which way it moved. `periods` are those that it is of, and `against` those that it is compared with.
    """

    mention: Mention
    figure: Figure
    lead: str
    tail: str
    scopes: Sequence[str] = ()
    is_change: bool = False
    is_baseline: bool = False
    is_reached: bool = False
    direction: re.Match[str] | None = None
    periods: Sequence[Period] = ()
    against: list[Period] = field(default_factory=list)

    @property
    def rises(self) -> bool:
        return bool(self.direction and self.direction["up"])

    @property
    def is_money(self) -> bool:
        return self.figure.unit.kind in MONEY


def amounts_in(folded: str, mentions: Sequence[Mention]) -> list[Amount]:
    text = folded.lower()
    figures = [(each, figure) for each in mentions if (figure := _amount_of(each))]
    if not figures:
        return []
    starts = [*(mention.start for mention, _ in figures[1:]), len(text)]
    cuts = [0, *(_end_of_tail(text, own.end, start) for (own, _), start in zip(figures, starts, strict=True))]
    amounts: list[Amount] = []
    for at, ((mention, figure), (start, end)) in enumerate(zip(figures, pairwise(cuts), strict=True)):
        amount = Amount(mention, figure, text[start : mention.start], text[mention.end : end])
        amount.scopes = [*(text[cut:end] for cut in cuts[at::-1]), text]
        _find_role(amount, text, start, amounts[-1] if amounts else None)
        amounts.append(amount)
    _find_periods(amounts, text, mentions, cuts)
    return amounts


def _amount_of(mention: Mention) -> Figure | None:
    figure = mention.readings[0]
    if not isinstance(figure, Figure) or mention.firmness is Firmness.IDIOM:
        return None
    is_count = figure.unit == BARE and figure.value <= _LARGEST_COUNT and figure.step == 1
    return None if is_count or figure.unit.kind in ("seconds", "months", "clock") else figure


def _end_of_tail(text: str, start: int, limit: int) -> int:
    """Its words go on to the end of its clause, or else to where those of the next amount begin."""
    if script_of(text) == "en":
        found = _BREAK.search(text, start, limit)
        return found.start() if found else limit
    if (comma := text.find("、", start, limit)) >= 0 or limit == len(text):
        return comma if comma >= 0 else limit
    found = _JAPANESE_TAIL.match(text, start, limit)
    return found.end() if found else start


def _find_role(amount: Amount, text: str, start: int, previous: Amount | None) -> None:
    mention = amount.mention
    before = [word for word in _DIRECTION.finditer(text, start) if word.end() <= mention.start]
    gap = _CHANGE_AFTER.match(text, mention.end)
    after = _DIRECTION.match(text, gap.end()) if gap else None
    is_led = bool(before and _CHANGE_BEFORE.fullmatch(text, before[-1].end(), mention.start))
    is_share = amount.figure.unit == PERCENT and text.startswith(" of ", mention.end)
    if (is_led and not is_share) or after or _COMPARATIVE.match(text, mention.end):
        amount.is_change, amount.direction = True, before[-1] if is_led else after
        return
    is_hedge = amount.figure.hedge in ("over", "under")
    amount.is_baseline = not is_hedge and bool(
        _IS_BASELINE.search(amount.lead)
        or _FOLLOWS_BASELINE.match(text, mention.end)
        or _is_earlier(amount.tail)
    )
    amount.is_reached = bool(
        _IS_REACHED.search(amount.lead) or text.startswith(("に", "へ", "まで"), mention.end)
    )
    if script_of(text) == "ja":
        if amount.is_reached and not amount.is_baseline:
            amount.direction = _DIRECTION.search(amount.tail)
    elif amount.is_baseline or amount.is_reached:
        follows = previous and (previous.is_change or previous.is_baseline) and amount.is_reached
        amount.direction = before[-1] if before else previous.direction if previous and follows else None


def _is_earlier(tail: str) -> bool:
    found = _EARLIER.search(tail)
    return bool(found and not is_compared_with(tail, *found.span()))


def is_compared_with(text: str, start: int, end: int) -> bool:
    return bool(_LEADS_BASELINE.search(text, max(start - 40, 0), start) or _FOLLOWS_BASELINE.match(text, end))


def _find_periods(amounts: list[Amount], text: str, mentions: Sequence[Mention], cuts: list[int]) -> None:
    """An amount with no date of its own has that of the nearest one that is no baseline."""
    dates = [(each, period) for each in mentions if (period := period_of(text, each))]
    if _IN_ORDER.search(text):
        for at, amount in enumerate(amounts):
            amount.periods = [dates[at][1]] if len(dates) == len(amounts) else [each for _, each in dates]
        return
    shared: list[list[Period]] = [[] for _ in cuts]  # The last is for what follows the last amount.
    against: list[Period] = []
    for mention, period in dates:
        at = sum(cut <= mention.start for cut in cuts) - 1
        if at < len(amounts) and amounts[at].is_baseline and _is_beside(mention, amounts[at].mention, text):
            amounts[at].periods = [*amounts[at].periods, period]
            against.append(period)
        else:
            (against if is_compared_with(text, mention.start, mention.end) else shared[at]).append(period)
    for at, amount in enumerate(amounts):
        if not amount.is_baseline and not _LATER.search(amount.lead + amount.tail):
            amount.periods = next((each for each in (*shared[at::-1], *shared[at:]) if each), ())
            amount.against = against


def _is_beside(date: Mention, amount: Mention, text: str) -> bool:
    """In "In 2019 sales rose from $4", 2019 is not the year of the $4."""
    return date.start > amount.start or bool(
        re.fullmatch(
            r"(?:'s)? ?(?:[a-z]+ of )?|[期末]*(?:実績|[のは:約 △▲(])*", text[date.end : amount.start]
        )
    )
