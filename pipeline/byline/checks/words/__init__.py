"""Words, as the checks compare them: "opened" and "opens" are one. The word lists stand by language."""

import re
from functools import lru_cache
from operator import add

from Stemmer import Stemmer

from byline.text.folding import normalized, unaccented
from byline.text.scripts import KANJI, KATAKANA, UNSPACED, count_wide
from byline.text.terms import STOP_WORDS

LETTER = rf"[^\W_{UNSPACED}]"  # Or digit, of any script that spaces its words.

_WORD = re.compile(f"{LETTER}+")
_RUN = re.compile(f"[{KANJI}]+|[{KATAKANA}]+")


def either(english: str, japanese: str) -> re.Pattern[str]:
    """One pattern for both languages, since a claim and its source may be in either."""
    return re.compile(rf"\b(?:{english})\b|{japanese}", re.IGNORECASE)


def script_of(text: str) -> str:
    """Which of a threshold's two values applies."""
    return "ja" if count_wide(text) else "en"


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """`word` is in lower case."""
    if word[0].isdigit() or word[-1].isdigit():
        return word
    # A stemmer must not be shared between threads, and costs next to nothing to make.
    root: str = Stemmer("english", 0).stemWord(unaccented(word))
    return root


def stems(text: str) -> set[str]:
    """What a text is about: no stop words, and no hiragana, which mostly spells grammar."""
    text = normalized(text).lower()
    found = set(map(stem, set(_WORD.findall(text)) - STOP_WORDS))
    if not text.isascii():
        for run in _RUN.findall(text):
            if len(run) < 3:
                found.add(run)
            else:
                found.update(map(add, run, run[1:]))
    return found
