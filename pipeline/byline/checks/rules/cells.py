"""A figure from a table belongs to its row and its column, and has the table's sign, scale and currency."""

import re
from collections.abc import Sequence

from byline.checks.cell_index import CHANGE_HEADING, Entry
from byline.checks.cell_match import CellMatch
from byline.checks.derivation import rose
from byline.checks.findings import Appeal, Finding
from byline.checks.periods import agreement, is_other_year
from byline.checks.senses import (
    FAMILY_OF,
    is_told_as_result,
    qualifiers_in,
    says_forecast,
    says_result,
    sign_words,
)
from byline.checks.words import ja
from byline.text.mentions import Figure

_PARENT_HEADING = re.compile(ja.PARENT_HEADING)


def likeliest_cell(match: CellMatch, others: Sequence[CellMatch]) -> tuple[Entry | None, Finding | None]:
    """The cell that an amount came from, and what is wrong with it. `others` are of the same sentence."""
    holders = match.holders
    # A figure that is given with its period says more than the same one in a note that has none.
    dated = [entry for entry in holders if entry.periods and entry.name.is_named(match.words)]
    dated.sort(key=lambda entry: not match.earlier(entry))
    if dated and match.amount.periods:
        holders = [
            entry for entry in holders if entry.periods or match.overlap(entry) > match.overlap(dated[0])
        ]
    best = [entry for entry in holders if match.overlap(entry) == match.overlap(holders[0])]
    doubts = {}
    for entry in dict.fromkeys([*dated, *holders]):
        if entry in best or entry.name.is_named(match.words) or entry in match.hinted:
            doubt = doubts[entry] = _doubt(match, entry, others)
            if (not doubt and match.overlap(entry)) or (
                doubt and doubt.rule == "direction" and entry in dated
            ):
                return entry, doubt
    if entry_at_other_scale := match.rescaled:
        return entry_at_other_scale, cell_finding("scale", match, entry_at_other_scale, "dispute")
    # In a long filing, some cell that has nothing to do with the sentence always has the digits.
    found = [(entry, doubts[entry]) for entry in best]
    return max(found, key=lambda each: bool(each[1]) == bool(match.named), default=(None, None))


def cell_finding(
    rule: str, match: CellMatch, entry: Entry, appeal: Appeal = "quote", **words: str
) -> Finding:
    mention, line = match.amount.mention, match.line_of(entry)
    values = {"said": match.sentence.shown(mention), "theirs": shown(entry), "cell": _title(entry), **words}
    return Finding(rule, {**values, "source": line.source.number}, appeal, mention, line)


def shown(entry: Entry) -> str:
    cell = entry.cell
    return (
        cell.text if cell.unit.lower() in cell.text.lower() or not cell.unit else f"{cell.text} ({cell.unit})"
    )


def _title(entry: Entry) -> str:
    cell = entry.cell
    headings = (heading for heading in cell.headings if heading.strip("()（）") != cell.unit)
    return " / ".join(filter(None, (cell.label or cell.group, " ".join(headings))))


def _doubt(match: CellMatch, entry: Entry, others: Sequence[CellMatch]) -> Finding | None:
    rivals = {
        "table_row": match.better_row,
        "table_period": match.better_period,
        "table_column": match.better_column,
    }
    for rule, better in rivals.items():
        if other := better(entry):
            return cell_finding(rule, match, other, own=_title(entry))
    if not match.overlap(entry) and match.named:
        return None
    if _is_of_other_period(match, entry):
        return cell_finding("figure_period", match, entry)
    if _has_other_sign(match, entry):
        return cell_finding("sign", match, entry, "dispute")
    if match.amount.is_money and entry.currency not in ("", *_currencies(match)):
        return cell_finding("currency", match, entry, "dispute")
    return _other_basis(match, entry) or _other_direction(match, entry, others)


def _is_of_other_period(match: CellMatch, entry: Entry) -> bool:
    """A date that is no 年度, and heads no table, may be that of an event and not of the figure."""
    stated = match.amount.periods
    if not is_other_year(stated, entry.periods):
        return False
    return all(each.is_nendo for each in stated) or bool(
        agreement(stated, match.source_of(entry).cells.periods)
    )


def _currencies(match: CellMatch) -> list[str]:
    return [each.unit.kind for each in match.amount.mention.readings if isinstance(each, Figure)]


def _has_other_sign(match: CellMatch, entry: Entry) -> bool:
    """Tables put costs and payments in brackets too, so a minus counts where a gain is spoken of."""
    amount = match.amount
    if amount.mention.is_negative:
        return entry.value > 0 and not sign_words(entry.description).outgoing
    is_change = entry.is_percent or CHANGE_HEADING.search(entry.description)
    if amount.is_change and amount.direction and amount.rises is not None and (is_change or entry.value < 0):
        only_falls = CHANGE_HEADING.findall(entry.description) == ["decrease"]
        repeats_label = amount.direction.word in entry.cell.label.lower()
        return (entry.value < 0) == amount.rises and not only_falls and not repeats_label
    said, held = sign_words(amount.lead + amount.tail), sign_words(entry.description)
    if not (said.gain or said.outgoing or amount.is_baseline):
        said = sign_words(amount.scopes[-2])
    if entry.value > 0:
        return said.loss and not said.gain and held.gain and not held.loss
    is_mixed = any(each.value > 0 for each in entry.other_periods())
    return not said.outgoing and (said.gain or (is_mixed and held.gain and not amount.is_baseline))


def _other_basis(match: CellMatch, entry: Entry) -> Finding | None:
    """The parent's accounts for the group's, or a forecast for a result."""
    text = f"{entry.table.caption} {entry.description}"
    if (
        entry.is_forecast
        and is_told_as_result(match.sentence.folded)
        and not says_forecast(match.sentence.before)
    ):
        return cell_finding("forecast", match, entry)
    if forecast := _forecast_instead(match, entry):
        return cell_finding("table_column", match, forecast, own=_title(entry))
    said, held = (
        {word.lastgroup: word[0] for word in qualifiers_in(each) if FAMILY_OF[str(word.lastgroup)] == "basis"}
        for each in (match.amount.scopes[-2], text)
    )
    if not held and (heading := _PARENT_HEADING.search(f"{entry.table.title} {entry.description}")):
        held = {"parent": heading[0]}
    if len(said) == len(held) == 1 and said.keys() != held.keys():
        figure = match.sentence.shown(match.amount.mention)
        words = {"figure": figure, "said": next(iter(said.values())), "theirs": next(iter(held.values()))}
        return cell_finding("figure_label", match, entry, "quote", **words)
    return None


def _forecast_instead(match: CellMatch, entry: Entry) -> Entry | None:
    """For a result that is told as a forecast, where the source has one."""
    amount, text = match.amount, match.sentence.folded
    if (
        entry.is_forecast
        or amount.is_baseline
        or says_result(text)
        or not says_forecast(amount.lead + amount.tail)
    ):
        return None
    if agreement(amount.periods, entry.periods):
        return None
    twins = (each for each in match.named_by(match.words) if each.name.required == entry.name.required)
    return next((each for each in twins if each.is_forecast and each.is_percent == entry.is_percent), None)


def _other_direction(match: CellMatch, entry: Entry, others: Sequence[CellMatch]) -> Finding | None:
    """Whether the row moved the other way: from the sentence's baseline, or else from the period before."""
    amount, series = match.amount, entry.other_periods()
    if amount.is_baseline or amount.is_change or not series:
        return None
    at = others.index(match)
    beside = [each for each in others[max(at - 1, 0) : at + 3] if each.amount.is_baseline]
    pairs = ((each.amount, held) for each in beside for held in each.holders if held in series)
    baseline, before = next(pairs, (None, None))
    moved = amount if amount.direction or not baseline else baseline
    is_start_and_end = amount.is_reached or moved.direction
    if before and baseline and is_start_and_end and not baseline.periods and before.when > entry.when:
        return cell_finding("table_period", match, before, own=_title(entry))
    if not moved.direction or moved.rises is None:
        return None
    # With nothing said of when, a move that one of the earlier periods bears out is right.
    earlier = [before] if before else [*match.earlier(entry), *match.years_before(entry)]
    if not earlier or any(rose(each.value, entry.value, amount) in (None, moved.rises) for each in earlier):
        return None
    first, second = earlier[0].cell.text, entry.cell.text
    return cell_finding("direction", match, entry, said=moved.direction.word, first=first, second=second)
