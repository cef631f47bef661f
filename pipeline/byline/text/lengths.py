"""Reading a length that someone asked for, and measuring a text against it."""

import re
import unicodedata
from decimal import Decimal

from byline.brief import Length, Unit
from byline.errors import UsageError
from byline.text.citations import without_citations
from byline.text.scripts import UNSPACED

LONGEST: dict[Unit, int] = {"characters": 30_000, "words": 10_000}
_DEFAULT: dict[Unit, int] = {"characters": 1500, "words": 800}

_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
_SCALES = {"万": 10_000, "千": 1000, "百": 100, "十": 10, "k": 1000, "": 1}
_AMOUNT = r"(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,9}\.\d{1,3}[万千k]|[\d〇一二三四五六七八九十百千万]{1,12}k?)"
_LENGTH = (
    r"(?:(?P<about>約|およそ|about|around|roughly|approximately|approx\.?|~)"
    r"|(?P<most>最大|at most|up to|under|within|no more than|max(?:imum)?(?: of)?)"
    r"|(?P<least>最低|at least|no fewer than|min(?:imum)?(?: of)?))? ?"
    rf"(?<![\d,.])(?:(?P<low>{_AMOUNT})(?:文?字)? ?(?:[-–~〜]|to|and|から) ?)?(?P<amount>{_AMOUNT})[ -]?"
    r"(?P<unit>{unit})"
    r" ?(?:(?P<about2>程度|前後|ほど|[くぐ]らい|or so)|(?P<most2>以内|以下|まで|or less|or fewer|max)"
    r"|(?P<least2>以上|or more))?"
)
_OPTION = re.compile(_LENGTH.replace("{unit}", "文?字|char(?:acter)?s?|words?|単?語|ワード|w|c|"))
_IN_TOPIC = re.compile(_LENGTH.replace("{unit}", r"文?字|char(?:acter)?s?\b|words?\b|単?語|ワード"))
# 140文字の制限 and "Lincoln's 272 words" are subjects. These are the settings of a request.
_REQUEST_BEFORE = re.compile(
    r"(?:\bin|\bwrite|\bme|\bto|between|(?:article|story|piece) of|length|[,.:;(、。]) ?$"
)
_REQUEST_AFTER = re.compile(
    r" ?(?:で|に(?:まとめ|し|収め|要約)|の.{0,8}(?:記事|原稿|文章|コラム|解説|レポート|要約)|[。、)]|$"
    r"|long\b|(?:\w+ ){0,2}(?:article|story|piece|report|explainer|feature|essay|summary|profile|post|brief))"
)

_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\s]*\)")
_MARKUP = re.compile(r"^ {0,8}(?:#{1,6} |[-+*>] |\d{1,3}[.)] |[-|: ]{3,}$)|[*`|]|__", re.MULTILINE)
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\W{UNSPACED}][^\s—{UNSPACED}]*")


def usual_unit(language: str) -> Unit:
    return "characters" if language in ("ja", "zh") else "words"


def default_length(language: str) -> Length:
    unit = usual_unit(language)
    target = _DEFAULT[unit]
    return Length(target, unit, target * 9 // 10, target * 11 // 10, asked=False)


def parse_length(typed: str, language: str) -> Length:
    """`1500`, `800w`, `1,500字`, `about 800 words` or `800-1000`."""
    match = _OPTION.fullmatch(_fold(typed).strip())
    if not match:
        raise UsageError(
            f"Cannot read the length {typed!r}. Write it like 800, 800w (words) or 1500c (characters)."
        )
    return _length(match, language)


def length_in_topic(topic: str, language: str) -> Length | None:
    """The last length that an instruction asks for."""
    text = _fold(topic)
    for match in reversed(list(_IN_TOPIC.finditer(text))):
        before = text[max(0, match.start() - 20) : match.start()]
        after = _REQUEST_AFTER.match(text, match.end())
        is_english = match["unit"].isascii()
        is_hedged = any(match[name] for name in ("about2", "most2", "least2"))
        is_hedged |= any(match[name] for name in ("about", "most", "least"))
        is_request = (is_english and _REQUEST_BEFORE.search(before)) or (
            after and (after[0] or not is_english)
        )
        if (is_hedged or is_request) and _amount(match["amount"]) >= 30:
            return _length(match, language)
    return None


def plain(markdown: str) -> str:
    """The words alone, without citations or markup."""
    return _MARKUP.sub("", _LINK.sub(r"\1", without_citations(markdown)))


def measure(markdown: str, unit: Unit) -> int:
    """Where words are asked of Japanese, two characters make one."""
    text = plain(markdown)
    return len("".join(text.split())) if unit == "characters" else len(_WORD.findall(text))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _amount(typed: str) -> int:
    parts = re.findall(r"([\d.]*)([万千百十k]?)", typed.replace(",", "").translate(_KANJI_DIGITS))
    return int(sum(Decimal(digits or 1) * _SCALES[scale] for digits, scale in parts if digits or scale))


def _length(match: re.Match[str], language: str) -> Length:
    unit = usual_unit(language)
    if match["unit"]:
        unit = "characters" if match["unit"][0] in "文字c" else "words"
    target = _amount(match["amount"])
    if not 0 < target <= LONGEST[unit]:
        raise UsageError(
            f"A length of {target:,} {unit} is outside the limit of 1 to {LONGEST[unit]:,}. Change it."
        )
    if match["low"]:
        shortest, longest = sorted((_amount(match["low"]), target))
        return Length((shortest + longest) // 2, unit, shortest, longest)
    if match["most"] or match["most2"]:
        return Length(target, unit, target * 7 // 10, target)
    if match["least"] or match["least2"]:
        return Length(target, unit, target, target * 15 // 10)
    slack = target // (5 if match["about"] or match["about2"] else 10)
    return Length(target, unit, target - slack, target + slack)
