"""The characters of Japanese, as ranges to put between a regular expression's brackets."""

import re

HIRAGANA = "\u3041-\u309f"
KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
KANJI = "\u3005-\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
UNSPACED = HIRAGANA + KATAKANA + KANJI

_WIDE_RUN = re.compile(f"[{UNSPACED}\u3000-\u303f\u30fb\uff01-\uff65\uac00-\ud7af]+")


def count_wide(text: str) -> int:
    return 0 if text.isascii() else sum(map(len, _WIDE_RUN.findall(text)))


def count_tokens(text: str) -> int:
    """An estimate that needs no tokenizer: four English characters, or one Japanese."""
    wide = count_wide(text)
    return wide + (len(text) - wide + 3) // 4


def join(pieces: list[str]) -> str:
    """Run lines or sentences together, with a space only where the script wants one."""
    joined: list[str] = []
    for piece in filter(None, pieces):
        if joined and not count_wide(joined[-1][-1] + piece[0]):
            joined.append(" ")
        joined.append(piece)
    return "".join(joined)
