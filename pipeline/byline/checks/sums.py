"""A result of `calculate` sources a figure when its inputs are sourced, and the sentence is about them."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from byline.checks.agreement import digits_of, rounds_to
from byline.checks.cell_index import label_words
from byline.checks.occurrences import occurrences_anywhere
from byline.checks.sentence import Sentence
from byline.checks.source_index import IndexedSource
from byline.checks.thresholds import RELATED_WORDS
from byline.draft import Calculation
from byline.text.figures import mentions_in
from byline.text.folding import fold
from byline.text.mentions import Figure, Mention
from byline.text.numerals import NUMERAL, read_number
from byline.text.units import PERCENT

Digits = tuple[int, ...]

_OF = re.compile(r" of\b|を占|に[当あ相]")
_CHANGE = re.compile(r"\(([0-9.]+)-([0-9.]+)\)/(?:\1|\2)(?![0-9.])|/[0-9.]+\)?-1(?![0-9.])")
_CONSTANTS = frozenset({0, 2, 3, 4, 7, 12, 24, 52, 60, 365, *(10**power for power in range(13))})
# The model may work in millions or in 億, and leave the scale out of the sum.
_SCALES = (1, 10**3, 10**4, 10**6, 10**8, 10**9, 10**12)


def sourced_sums(calculations: Sequence[Calculation], sources: Iterable[IndexedSource]) -> list[Calculation]:
    if not calculations:
        return []
    mentions = (mention for source in sources for text in source.texts() for mention in mentions_in(text))
    return _sourced(calculations, _digits_in(mentions))


def _sourced(calculations: Sequence[Calculation], known: set[Digits]) -> list[Calculation]:
    """Those whose inputs are known, or are results of earlier ones."""
    sourced = []
    for calculation in calculations:
        inputs = [
            read_number(each).value for each in re.findall(NUMERAL, fold(calculation.expression).lower())
        ]
        unknown = [value for value in inputs if digits_of(value) not in known and not _is_rate(value, known)]
        if len(unknown) < len(inputs) and _CONSTANTS.issuperset(unknown):
            sourced.append(calculation)
            known.add(digits_of(Decimal(calculation.result)))
    return sourced


def is_calculated(mention: Mention, sentence: Sentence) -> bool:
    """Only by a calculation on what the sentence is about."""
    sums = sentence.context.sums
    if not any(results_in(mention, calculation) for calculation in sums):
        return False
    known = _figures_at_hand(sentence, mention)
    about = _sourced(sums, known)
    amount = next((each for each in sentence.amounts if each.mention is mention), None)
    # "16% of revenue" is no change, whatever figures the sentence has.
    is_share = bool(
        amount and not amount.is_change and amount.figure.unit == PERCENT and _OF.match(amount.tail)
    )
    return any(results_in(mention, each) and not (is_share and _is_change(each)) for each in about)


def _is_change(calculation: Calculation) -> bool:
    return bool(_CHANGE.search(calculation.expression.replace(" ", "")))


def _figures_at_hand(sentence: Sentence, result: Mention) -> set[Digits]:
    """Those of the sentence and the one before it, of the lines most like it, and of the rows it names."""
    words = label_words(sentence.folded)
    shared = {line: len(line.stems & sentence.stems) for line in sentence.near}
    lines = [line for line, count in shared.items() if count >= min(RELATED_WORDS, max(shared.values()))]
    if sentence.foreign:  # No word leads to their lines.
        lines += [source.line(at) for source in sentence.foreign for at, _ in enumerate(source.texts())]
    stated = [each for each in (*sentence.mentions, *mentions_in(sentence.before)) if each is not result]
    lines += [
        spot.line
        for each in stated
        if each in sentence.mentions
        for spot in occurrences_anywhere(each, sentence)[:3]
    ]
    # "That was 47% of sales" has its subject in the sentence before.
    if not any(each.is_money for each in sentence.amounts):
        words |= label_words(sentence.before)
    cells = (entry.value for source in sentence.sources for entry in source.cells.named(words))
    return _digits_in([*stated, *(each for line in lines for each in line.mentions)]) | set(
        map(digits_of, cells)
    )


def _digits_in(mentions: Iterable[Mention]) -> set[Digits]:
    return {digits_of(Decimal(reading[0])) for mention in mentions for reading in mention.readings}


def results_in(mention: Mention, calculation: Calculation) -> bool:
    result = abs(Decimal(calculation.result))
    return any(
        rounds_to(result * scale, claimed)
        for claimed in mention.readings
        if isinstance(claimed, Figure)
        for scale in ((1, 100) if claimed.unit == PERCENT else _SCALES)
    )


def _is_rate(value: Decimal, known: set[Digits]) -> bool:
    """1.08 for a rise of 8%."""
    return 0 < value < 2 and value != 1 and digits_of(abs(value - 1)) in known
