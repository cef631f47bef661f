"""Setting aside differences of typography, so that texts can be compared."""

import re
import unicodedata

_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_ALIKE = {
    "-": "‐‑‒–−",
    "~": "〜",
    " ": "\u3000\u00a0\u2009\u202f\t",
    "¥": "￥",
    "₩": "￦",
    "'": "’",
    "I": "İ",
    "・": "･",
}
# A PDF often has a kanji as the radical that looks like it. NFKC knows the Kangxi ones, and not these.
_RADICALS = str.maketrans("⺟⺠⻁⻄⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲", "母民虎西長青食骨鬼麦黄斉歯竜亀")
_RADICAL = re.compile("[\u2e80-\u2eff]")
_KANGXI = {code: ord(unicodedata.normalize("NFKC", chr(code))) for code in range(0x2F00, 0x2FD6)}
_FOLDED = (
    _NARROW | _RADICALS | _KANGXI | {ord(odd): ord(usual) for usual, odds in _ALIKE.items() for odd in odds}
)
_TO_FOLD = re.compile(f"[{''.join(map(chr, _FOLDED))}]+")
# NFKC would turn 10² into 102.
_POWERS = re.compile("[⁰¹²³⁴-⁹](?<=[0-9].)")
_POINT = re.compile(r"[.・](?<=\d.)(?=\d)")
_NO_LETTER = re.compile(r"[\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")


def fold(text: str) -> str:
    """Digits, Latin letters, dashes and spaces in their ASCII forms. Every character keeps its position."""
    return _TO_FOLD.sub(lambda run: run[0].translate(_FOLDED), text)


def normalized(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", _RADICAL.sub(lambda radical: radical[0].translate(_RADICALS), text))


def squeeze(text: str) -> str:
    """Letters and digits alone, in one width and case. A decimal point counts as a letter."""
    text = normalized(_POWERS.sub(r"ˆ\g<0>", text)).casefold()
    return _NO_LETTER.sub("", _POINT.sub("ˑ", text))


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
