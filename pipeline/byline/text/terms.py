"""The terms by which texts are compared: words, and pairs of characters where words are not spaced."""

import re
import unicodedata

from byline.text.scripts import HIRAGANA, UNSPACED

STOP_WORDS = frozenset(
    """a about after also an and are as at be been before being but by can could did do does for from had has
    have he her him his how i if in into is it its may more most no not of on or our s she should so some such
    than that the their them then there these they this those to was we were what when where which while who
    whom whose why will with would you your""".split()  # noqa: SIM905
)

_RUN = re.compile(rf"([{UNSPACED}]+)|[^\W_{UNSPACED}]+")
_GRAMMAR = re.compile(f"[{HIRAGANA}]")


def terms(text: str) -> list[str]:
    found = []
    for run in _RUN.finditer(unicodedata.normalize("NFKC", text).casefold()):
        word = run[0]
        if run[1] and len(word) > 2:
            found += [word[i : i + 2] for i in range(len(word) - 1)]
        else:
            found.append(word)
    return found


def key_terms(text: str) -> set[str]:
    """The terms that carry a subject: no stop words, and no hiragana, which mostly spells grammar."""
    every = set(terms(text))
    return {term for term in every if term not in STOP_WORDS and not _GRAMMAR.search(term)} or every
