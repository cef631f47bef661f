"""The number of a list's item, in the list's own style."""

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10}
_ROMAN |= {"ix": 9, "v": 5, "iv": 4, "i": 1}
_ALPHABETS = {
    "a": "abcdefghijklmnopqrstuvwxyz",
    "A": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "①": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "ア": "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
    "イ": "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス",
}
_KANJI = ("", *"一二三四五六七八九")


def counted(number: int, first: str) -> str:
    """`first` is how the style writes one: "1", "01", "a", "I", "①", "一" and so on."""
    if first in _ALPHABETS and 0 < number <= len(_ALPHABETS[first]):
        return _ALPHABETS[first][number - 1]
    if first in ("i", "I") and 0 < number < 4000:
        numeral = ""
        for letters, value in _ROMAN.items():
            numeral, number = numeral + letters * (number // value), number % value
        return numeral.upper() if first == "I" else numeral
    if first == "一" and 0 < number < 100:
        tens, ones = divmod(number, 10)
        return _KANJI[tens] * (tens > 1) + "十" * (tens > 0) + _KANJI[ones]
    return f"{number:02}" if first == "01" else str(number)
