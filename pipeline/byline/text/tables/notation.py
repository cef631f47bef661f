"""How tables write a figure, a unit and a period."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

_SCALES = {
    name: 10**power
    for power, names in {
        3: "thousand k t 000 千",
        4: "万",
        5: "lakh",
        6: "million m mm mn mil mln mio 百万",
        7: "crore 千万",
        8: "億",
        9: "billion b bn bln 十億 10億",
        12: "trillion tn trn 兆",
    }.items()
    for name in names.split()
}
_SIGN = r"[A-Z]{0,3}[$£€¥₹₩]"
_CODE = "USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|RMB|HKD|SGD|SEK|NOK|DKK|INR|KRW|ZAR"
_CURRENCY = rf"(?:{_SIGN}|(?-i:{_CODE}|RM|Rs))"
_WORD = "thousand|million|billion|trillion|lakh|crore"
_SHORT = "mln|mil|mio|bln|trn|mm|mn|bn|tn|[kmb]"
_KANJI_SCALE = "百万|千万|十億|10億|[千万億兆]"
_COUNTED = (
    rf"[\w.\ ]{{0,12}}(?:dollars|yen|euros?|pounds|francs|won|yuan|shares|units|tonn?e?s|barrels|{_CURRENCY})"
)
_COUNTS_SHARES = re.compile(r"数|株式(?!会社)|[持普新]株|^\(株\)$")
_COUNTER = "円|米?ドル|ユーロ|ポンド|元|株|人|名|件|台|本|個|社|店|戸|口|トン|倍|ポイント"

_FIGURE = re.compile(
    rf"""(?:※\ ?\d\d?(?:\ ?[,、.]?\ ?※\ ?\d\d?|[,、]\d){{0,6}}\ |[※*†]\ ?)?
    (?P<before>[-+−–△▲(]?\ ?(?:{_CURRENCY}\ ?)?[-+−–△▲(]?)\ ?
    (?P<digits>\d{{1,3}}(?:,\d\d){{0,4}}(?:,\d{{3}}){{1,6}}(?:\.\d+)?
    |\d{{1,3}}(?:\ \d{{3}}){{1,6}}(?:\.\d+)?
    |\d{{1,18}}(?:\.\d+)?(?:e[+-]\d\d?)?|\.\d+)(?P<minus>-?)
    \ ?\)?\ ?(?:(?P<scale>{_WORD}|{_SHORT}|{_KANJI_SCALE})\ ?)?
    (?P<unit>%|pts?|pp|bps|[xp¢]|cents|{_COUNTER}|{_CURRENCY})?\ ?\)?
    (?:\ ?(?:[*†‡]{{1,3}}|※\d{{0,2}}|\([\da-z]\)))?""",
    re.VERBOSE | re.IGNORECASE,
)
_LONGEST_FIGURE = 48
_DECIMAL_COMMA = re.compile(r"\d,\d\d?(?![\d,.])")
_SWAPPED = str.maketrans(",.", ".,")
_NIL = re.compile(rf"(?:{_SIGN} ?)?\(?(?:[-−–—―‐ー…]{{1,3}}|n/?[am]|n\.[am]\.?|nil)\)? ?%?", re.IGNORECASE)
_OPENS = re.compile(rf"\(?{_SIGN} ?\(?|[(△▲]")
_CLOSES = re.compile(r"\) ?%?|% ?\)?")

_SCALE = re.compile(
    rf"""(?:\bin\ ?|\(|^|{_CURRENCY}[\ '’]?(?:in\ ?)?)(?:{_CURRENCY}\ ?)?
    (?P<word>{_WORD})s?\b(?!\ of\ (?!{_COUNTED}))
    |\b(?P<plural>{_WORD})s(?=\ of\ {_COUNTED}|\)|,\ except)
    |{_CURRENCY}\ ?(?:in\ )?\(?['’‘]?(?P<short>000|{_SHORT})(?:['’]?s)?(?![\w&]|[,.]\d)
    |(?:^|\(|\bin\ )(?P<prefix>[mkt])(?:(?-i:{_CODE})|[€£])(?![\w]|\ \d)
    |(?:^|\(|\bin\ |(?<!\d)['’‘])(?P<zeros>000|bn|mn)(?:['’]?s)?(?![\w]|[,.]\d)
    |(?<![\d.,〇一二三四五六七八九十百千万億数何])
    (?P<kanji>{_KANJI_SCALE})(?:{_COUNTER}|{_CURRENCY}|\)|$)""",
    re.VERBOSE | re.IGNORECASE,
)
_UNSCALED = re.compile(
    rf"""(?:^|\(|単位\ ?:?\ ?|\bin\ )(?P<unit>%|per\ ?cent|percentages?
    |cents|pence|(?:whole\ )?dollars|yen|years|days|銭|歳|年|{_COUNTER}|円\ ?銭|{_CURRENCY})(?:\)|$)
    |(?P<percent>^%|%$)""",
    re.VERBOSE | re.IGNORECASE,
)
_YEAR = re.compile(r"(?:19|20)\d\d(?: ?(?:\(\w\)|\*+))*")
PERIOD = re.compile(
    r"""(?<![\d,.])(?:19|20)\d\d(?!\d|[,.]\d)|\b(?:FY|[QH][1-4]|[1-4][QH])
    |\d\ ?[年月期]|年度|四半期|[前当]期|決算
    |\b(?:years?|quarters?|months?|weeks?|fiscal|period|ended|as\ (?:of|at))\b
    |\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?\ \d""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Unit:
    text: str
    scale: int


@dataclass(frozen=True)
class Figure:
    """`value` has the sign that is printed. Whether brackets mean minus depends on the table."""

    value: Decimal
    in_brackets: bool
    unit: Unit | None


def folded(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", text)


def _match_figure(cell: str) -> re.Match[str] | None:
    return _FIGURE.fullmatch(folded(cell)) if len(cell) <= _LONGEST_FIGURE else None


def has_decimal_comma(cell: str) -> bool:
    return "," in cell and bool(_DECIMAL_COMMA.search(cell) and _match_figure(cell.translate(_SWAPPED)))


def figure_in(cell: str, decimal_comma: bool = False) -> Figure | None:
    if not (found := _match_figure(cell.translate(_SWAPPED) if decimal_comma else cell)):
        return None
    value = Decimal(found["digits"].replace(",", "").replace(" ", ""))
    before, scale, name = (
        found["before"] + found["minus"],
        (found["scale"] or "").lower(),
        found["unit"] or "",
    )
    if scale in ("m", "mm", "b") and not re.search(_CURRENCY, before):  # It may be metres.
        return None
    unit = Unit(scale + name, _SCALES.get(scale, 1)) if scale or name else None
    return Figure(-value if set(before) & set("-−–△▲") else value, "(" in before, unit)


def is_figure(cell: str) -> bool:
    """A dash or "n/a" counts, since it holds a figure's place. "'000" is a unit."""
    is_number = _match_figure(cell) or has_decimal_comma(cell)
    return bool(is_number or _NIL.fullmatch(folded(cell))) and not re.fullmatch(r"\D*000\D*", cell)


def is_year(cell: str) -> bool:
    return bool(_YEAR.fullmatch(folded(cell)))


def opens_figure(cell: str) -> bool:
    return len(cell) < 7 and bool(_OPENS.fullmatch(folded(cell))) and not has_scale(cell)


def closes_figure(cell: str) -> bool:
    return len(cell) < 4 and bool(_CLOSES.fullmatch(folded(cell)))


@lru_cache(maxsize=1024)
def unit_in(text: str) -> Unit | None:
    """The unit that a caption, a heading or a label states. An amount such as "$5 million" states none."""
    text = folded(text)
    if found := _SCALE.search(text):
        return Unit(_statement(text, found), _SCALES[found[found.lastgroup or 0].lower()])
    if not _COUNTS_SHARES.search(text):
        text = text.replace("(株)", "")  # It also marks a company's name.
    if found := _UNSCALED.search(text):
        return Unit(found["unit"] or found["percent"], 1)
    return None


def has_scale(text: str) -> bool:
    unit = unit_in(text)
    return unit is not None and unit.scale > 1


def _statement(text: str, found: re.Match[str]) -> str:
    """The whole of the brackets that hold a scale, since they also give its currency and its exceptions."""
    start, end = text.rfind("(", 0, found.start() + 1), text.find(")", found.end() - 1)
    if 0 <= start < end and ")" not in text[start : found.start()]:
        return text[start + 1 : end]
    return text if len(text) <= 80 else found[0]


def is_unit(cell: str) -> bool:
    """Whether the cell says nothing but a unit."""
    unit = unit_in(cell)
    return unit is not None and len(folded(cell).strip("() ").removeprefix("単位:")) <= len(unit.text) + 3


def is_bare_scale(text: str) -> bool:
    return len(text) < 200 and has_scale(text) and is_unit(text)
