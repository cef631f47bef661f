"""Noticing that a few words of a source's sentence have been find_substitution for others."""

import re
from collections.abc import Callable
from operator import ne

from byline.checks.findings import Finding
from byline.checks.sentence import Sentence
from byline.checks.thresholds import SHORTEST_SLOT, SLOT_REACH
from byline.checks.words import script_of
from byline.text.folding import squeeze

_LONGEST = 60


def find_substitution(
    sentence: Sentence, start: int, end: int, differs: Callable[[str, str], bool] = ne
) -> Finding | None:
    """Whether a source has other words between the very same neighbours."""
    text = sentence.folded
    reach = SLOT_REACH[script_of(text)]
    left, right = text[max(start - reach, 0) : start], text[end : end + reach].rstrip("。.")
    if min(len(left), len(right)) < reach:  # At an end of the sentence, the other side has to do for both.
        left, right = text[max(start - 2 * reach, 0) : start], text[end : end + 2 * reach].rstrip("。.")
    if len(left + right) < SHORTEST_SLOT * reach:
        return None
    if any(left + text[start:end] + right in line.folded for line in sentence.near):
        return None
    slot = re.compile(f"{re.escape(left) or '^'}([^「」]{{2,{_LONGEST}}}?){re.escape(right) or '[。.]?$'}")
    own = squeeze(text[start:end])
    found = [(line, match) for line in sentence.near[:3] if (match := slot.search(line.folded))]
    if not found or any(own in squeeze(match[1]) for _, match in found):
        return None
    line, match = found[0]
    theirs = line.text[match.start(1) : match.end(1)]
    if not differs(text[start:end], match[1]):
        return None
    values: dict[str, str | int] = {
        "said": sentence.words[start:end],
        "source": line.source.number,
        "theirs": theirs,
    }
    return Finding("word_replaced", values, line=line)
