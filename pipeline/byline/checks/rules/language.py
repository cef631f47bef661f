"""An article has to be in the language that was asked for."""

from collections.abc import Iterator

from byline.article import Problem
from byline.checks.words import detect_language
from byline.text.languages import NAMES
from byline.text.terms import STOP_WORDS

_ENGLISH_GRAMMAR = 0.25


def wrong_language(words: str, wanted: str | None) -> Iterator[Problem]:
    """Japanese, Chinese, Korean and English are known by sight. Other languages are not told apart."""
    found, every = detect_language(words), words.lower().split()
    if not wanted or not every or found == wanted:
        return
    is_english = sum(word in STOP_WORDS for word in every) >= _ENGLISH_GRAMMAR * len(every)
    if wanted in ("ja", "zh", "ko", "en") or found in ("ja", "zh", "ko") or is_english:
        yield Problem("language", f"The article is not in {NAMES.get(wanted, (wanted,))[0]}.")
