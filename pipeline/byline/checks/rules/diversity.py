"""Notes on how much an article rests on. They hold nothing back."""

from collections.abc import Iterator, Sequence

from byline.article import Problem
from byline.checks.source_index import IndexedSource

_SAMPLES, _SAMPLE = 30, 30
_REPRINTED = 0.6


def source_diversity(cited: Sequence[IndexedSource]) -> Iterator[Problem]:
    if len(cited) == 1:
        yield Problem("one_source", "The article rests on one source.")
    elif cited and all(_is_reprint(cited[0], page) for page in cited[1:]):
        yield Problem("reprints", f"The {len(cited)} cited sources are reprints of one text.")
    if cited and all(page.source.snippet for page in cited):
        yield Problem("snippets", "The article rests on search snippets alone: no cited page could be read.")


def _is_reprint(one: IndexedSource, other: IndexedSource) -> bool:
    """A reprint may be cut short, so it is the shorter text that is looked for in the longer."""
    short, long = sorted((one.squeezed, other.squeezed), key=len)
    starts = range(0, max(len(short) - _SAMPLE, 1), max(len(short) // _SAMPLES, 1))
    return bool(short) and sum(short[at : at + _SAMPLE] in long for at in starts) >= _REPRINTED * len(starts)
