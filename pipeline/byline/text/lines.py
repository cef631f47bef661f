"""Text that is safe to show: in a terminal, a file or a single line."""

import re

# XML and UTF-8 cannot hold some of these, and a terminal obeys the others.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda found: " " if found[0] in "\v\f\x85" else "", text)


def one_line(text: str) -> str:
    """An ideographic space stays, since Japanese headlines are punctuated with it."""
    return re.sub(r"[^\S\u3000]+", " ", printable(text)).strip()
