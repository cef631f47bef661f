"""A job's pages: each fetched once, through the journal, and held to the brief."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from byline.brief import Brief
from byline.events import Event, Listener
from byline.source import Source, is_on
from byline.store.journal import Journal
from byline.web.fetch import Fetcher, PageError


@dataclass(frozen=True)
class Fetched:
    source: Source | None
    error: str = ""
    seconds: float = 0


class Pages:
    def __init__(
        self, brief: Brief, fetcher: Callable[[], Fetcher], journal: Journal, listener: Listener
    ) -> None:
        self._brief, self._fetcher, self._journal, self._listener = brief, fetcher, journal, listener

    def get(self, url: str) -> Fetched:
        fetched = self._journal.once(f"page/{url}", Fetched, lambda: self._fetch(url))
        if fetched.source:
            self._listener(Event("page", fetched.source.url))
        else:
            self._listener(Event("note", f"Could not read {url}: {fetched.error}."))
        return fetched

    def admits(self, source: Source) -> bool:
        """Asked again after a fetch: a redirect can lead to a banned site, and a page knows its own date."""
        since = self._brief.since
        is_old = since and source.published and source.published < since
        return not (is_old or is_on(source.url, self._brief.ban_sites))

    def _fetch(self, url: str) -> Fetched:
        started = time.monotonic()
        try:
            source, error = replace(self._fetcher().get(url), retrieved=self._brief.today), ""
        except PageError as fault:
            source, error = None, str(fault)
        return Fetched(source, error, round(time.monotonic() - started, 3))
