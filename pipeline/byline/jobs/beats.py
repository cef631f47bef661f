"""What each beat has covered: a small file in the store for each article, so that none is ever rewritten."""

import hashlib
from dataclasses import dataclass
from datetime import date

from byline.job import Version
from byline.research.beat_history import BeatHistory, mark_of_address, mark_of_text
from byline.store import Store
from byline.store.records import decode, encode
from byline.threads import parallel_map

_REMEMBERED, _TOLD = 200, 15  # Articles.


@dataclass(frozen=True)
class _Covered:
    day: date
    title: str
    marks: tuple[str, ...]


def recall(store: Store, beat: str) -> BeatHistory:
    def read(name: str) -> _Covered:
        return decode(_Covered, store.read(name) or b"", f"{store.location}/{name}")

    past = parallel_map(read, store.names(_folder(beat))[-_REMEMBERED:])
    headlines = tuple(f"{each.day}: {each.title}" for each in past[-_TOLD:])
    return BeatHistory(headlines, frozenset(mark for each in past for mark in each.marks))


def remember(store: Store, beat: str, version: Version, today: date) -> None:
    """Every result counts, cited or not: the rest mostly tell the same story, and would bring it back."""
    marks = {*map(mark_of_address, version.hits), *map(mark_of_text, version.sources)}
    covered = _Covered(today, version.article.title, tuple(sorted(marks)))
    store.write(f"{_folder(beat)}{today}-{version.article.id}.json", encode(covered))


def _folder(beat: str) -> str:
    return f"beats/{hashlib.sha256(beat.casefold().encode()).hexdigest()[:16]}/"
