"""The numerals that quoted words offer to working. Each is whole, whatever its separators and wherever the
quote begins: `2・1` is 2.1, and no part of `4・6` is 6."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from byline.text.figures import mentions_in
from byline.text.folding import fold
from byline.text.mentions import Date, Figure, Firmness, Mention
from byline.text.numerals import NUMERAL, read_number
from byline.text.tables import Cell
from byline.text.units import BARE, PERCENT, Unit

_NUMERAL = re.compile(NUMERAL)
_SEPARATED = re.compile(r"\d{1,3}(?: \d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,・･·']\d+)+|\d+")
_SEPARATOR = re.compile(r"\D")
_YEN_AND_SEN = re.compile(r"(?<=\d)円(\d\d?)銭")
_MINUS = re.compile(r"(?:(?<![\w%)])-|[△▲] ?|minus |マイナス)[$€£¥₩₹]?$")
_SCALE_ALONE = re.compile("[千百十]*[千万億兆]")  # The 千 of 単位：千円 is a unit, and no amount.
# A writer may work in millions or in 億, whatever scale the source has.
_SCALES = [Decimal(10) ** power for power in (0, 3, 4, 6, 8, 9, 12)]


@dataclass(frozen=True)
class Quote:
    """The words from `start` to `end` of a source's sentence or row, which is `text`.

    `place` tells one sentence from another. `cells` are the row's, and `around` is its passage.
    """

    text: str
    start: int
    end: int
    place: Hashable = None
    cells: Sequence[Cell] = ()
    around: str = ""
    has_decimal_comma: bool = False

    @property
    def words(self) -> str:
        return self.text[self.start : self.end]


@dataclass(frozen=True)
class Operand:
    """One reading of the numeral at `place`. Working may call it by any of its `spellings`.

    `amount` includes its scale, and `has_scale` says that no other can apply to it.
    """

    place: Hashable
    spellings: frozenset[Decimal]
    amount: Decimal
    unit: Unit = BARE
    has_scale: bool = False
    is_negative: bool = False
    is_date_part: bool = False


def has_minus(text: str, start: int) -> bool:
    """Whether a sign stands before the figure that begins at `start` of folded text."""
    return bool(_MINUS.search(text, max(0, start - 8), start))


def operands_in(quote: Quote) -> Iterator[Operand]:
    folded = _YEN_AND_SEN.sub(_as_decimal_yen, fold(quote.text))
    for is_swapped in {False, quote.has_decimal_comma}:
        text = _with_plain_numerals(folded, is_swapped)
        mentions = mentions_in(text)
        for numeral in _NUMERAL.finditer(text.lower()):
            is_quoted = numeral.start() < quote.end and quote.start < numeral.end()
            if is_quoted and not _SCALE_ALONE.fullmatch(numeral[0]):
                yield from _readings(numeral, mentions, quote)
    # 1.4.2023 is no number, but a date may be made of its parts.
    for run in _SEPARATED.finditer(folded):
        if not _plain(run[0], False) and quote.start <= run.start() and run.end() <= quote.end:
            for at, part in enumerate(map(Decimal, _SEPARATOR.split(run[0]))):
                yield Operand((quote.place, run.start(), at), frozenset({part}), part, is_date_part=True)


def _as_decimal_yen(sen: re.Match[str]) -> str:
    """38円96銭 is 38.96円. Every character keeps its position, so 38円5銭 has no space for its unit."""
    return f".{sen[1]:0>2}円"[: len(sen[0])]


def _with_plain_numerals(text: str, is_swapped: bool) -> str:
    """Every character keeps its position."""

    def rewritten(run: re.Match[str]) -> str:
        plain = _plain(run[0], is_swapped)
        return plain.zfill(len(run[0])) if plain else "#" * len(run[0])

    return _SEPARATED.sub(rewritten, text)


def _plain(run: str, is_swapped: bool) -> str:
    """With a decimal point and no other separator. Empty if the digits make no single number."""
    groups, separators = _SEPARATOR.split(run), _SEPARATOR.findall(run)
    if len(run) > 24:
        return ""
    fraction = ""
    between_thousands = " '." if is_swapped else " ',"
    is_thousands = len(separators) == 1 and separators[0] in between_thousands and len(groups[-1]) == 3
    if separators and separators.count(separators[-1]) == 1 and not is_thousands:
        fraction = f".{groups.pop()}"
        separators.pop()
    # In India, the groups before the last have two digits.
    is_grouped = len(groups[0]) <= 3 and len(groups[-1]) == 3 and all(len(g) in (2, 3) for g in groups[1:])
    if separators and not (is_grouped and len(set(separators)) == 1 and separators[0] in " ',."):
        return ""
    return "".join(groups) + fraction


def _readings(numeral: re.Match[str], mentions: Sequence[Mention], quote: Quote) -> Iterator[Operand]:
    number, start = read_number(numeral[0]), numeral.start()
    plain = Operand((quote.place, start), frozenset({number.value}), number.value)
    plain = replace(plain, is_negative=has_minus(numeral.string, start))
    mention = next((each for each in mentions if each.start <= start < each.end), None)
    if mention and mention.firmness is Firmness.IDIOM and not numeral[0][0].isdigit():
        return  # Nearly any text has a "one", with which a figure could be nudged.
    readings = mention.readings if mention else ()
    if not (figures := [each for each in readings if isinstance(each, Figure)]):
        yield plain
    for year in {each.year for each in readings if isinstance(each, Date) and each.year}:
        yield Operand((quote.place, mention and mention.start), frozenset({Decimal(year)}), Decimal(year))
    for figure in figures:
        amount = abs(figure.value)
        has_scale = number.scale > 1 or amount != number.value
        spellings = {amount / scale for scale in (_SCALES if has_scale else _SCALES[:1])}
        if figure.unit == PERCENT:
            spellings.add(amount / 100)
        operand = replace(
            plain, spellings=frozenset(spellings), amount=amount, unit=figure.unit, has_scale=has_scale
        )
        cell = next((cell for cell in quote.cells if cell.value and abs(cell.value) == amount), None)
        yield from _as_cell(operand, cell) if cell and not has_scale else [operand]


def _as_cell(operand: Operand, cell: Cell) -> Iterator[Operand]:
    """A table states a figure's scale, and often its sign, away from its digits."""
    operand = replace(
        operand,
        unit=PERCENT if cell.unit == "%" else operand.unit,
        is_negative=bool(cell.value and cell.value < 0),
    )
    if cell.scale_is_certain or cell.scale > 1:
        amount = operand.amount * cell.scale
        spellings = operand.spellings | {amount / scale for scale in _SCALES if cell.scale > 1}
        yield replace(operand, spellings=spellings, amount=amount, has_scale=True)
    if not cell.scale_is_certain:
        yield operand
