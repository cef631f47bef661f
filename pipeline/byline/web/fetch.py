"""Pages from the web: once each, politely, and within limits."""

import math
import re
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from email.message import Message
from functools import lru_cache, partial
from pathlib import PurePosixPath
from typing import TypeVar
from urllib.parse import urljoin, urlsplit

import requests
from protego import Protego
from requests.cookies import RequestsCookieJar, get_cookie_header

from byline.readers import ENDINGS, MEDIA_TYPES, Document, Unreadable, extract
from byline.source import Source, site_of
from byline.threads import spawn
from byline.web.cache import SingleFlightCache
from byline.web.http import AGENT, Client, PageError, body_of, redirect_of, request_url
from byline.web.rate_limit import HostLimiter

__all__ = ["Fetcher", "PageError"]

T = TypeVar("T")

MOST_MB = 20
MOST_SECONDS = 20
MOST_REDIRECTS = 5
_MOST_ROBOTS_BYTES = 500 * 1024  # RFC 9309 asks that this much be read.
_LARGE_BYTES = 2 * 2**20
_TRY_AGAIN_AFTER = 120  # Seconds.
_HOSTS = HostLimiter(interval=0.25, at_once=6)  # One for the process, since a server makes many fetchers.
# Types that only ask a browser to save the file. Its name or its first bytes then say what it is.
_SAYS_NOTHING = re.compile(r"^$|octet.?stream|download|binary|unknown|save|acrobat|pdf")
# Servers give these to files of several kinds.
_VAGUE = {"text/plain": ("markdown", "csv", "eml"), "application/vnd.ms-excel": ("csv", "xlsx")}


@dataclass(frozen=True)
class _Hop:
    """An address, with the cookies that the redirects on the way to it have set. They go no further."""

    url: str
    cookies: RequestsCookieJar = field(default_factory=RequestsCookieJar)

    @property
    def key(self) -> str:
        """A site may redirect to the same address, and answer differently once it has its cookie."""
        request = requests.Request("GET", self.url).prepare()
        return f"{self.url} {get_cookie_header(self.cookies, request) or ''}"  # type: ignore[no-untyped-call]


class Fetcher:
    """Safe to share between threads, and between the jobs of a batch.

    An allowed host is the user's own, so it is not paced without `pace_allowed`.
    """

    def __init__(
        self, allow_hosts: Iterable[str] = (), seconds: float = MOST_SECONDS, pace_allowed: bool = False
    ) -> None:
        self._client = Client(allow_hosts)
        self._seconds = seconds
        self._visits: SingleFlightCache[Source | _Hop | PageError] = SingleFlightCache(_lifetime)
        self._robots: SingleFlightCache[str | PageError] = SingleFlightCache(_lifetime)
        self._pace_allowed = pace_allowed
        self._one_large_page = threading.Lock()

    def get(self, url: str) -> Source:
        deadline = time.monotonic() + self._seconds
        hop = _Hop(request_url(url))
        for _ in range(1 + MOST_REDIRECTS):
            found: Source | _Hop = self._once(self._visits, hop.key, partial(self._visit, hop), deadline)
            if isinstance(found, Source):
                return found
            hop = found
        raise PageError(f"over {MOST_REDIRECTS} redirects")

    def _once(
        self,
        cache: SingleFlightCache[T | PageError],
        key: str,
        work: Callable[[float], T],
        deadline: float,
    ) -> T:
        too_slow = PageError(f"not read within {self._seconds:g} s", is_transient=True)

        def attempt() -> T | PageError:
            try:
                # No socket timeout covers a name lookup, trickling headers or extraction.
                return spawn(partial(work, deadline)).result(deadline - time.monotonic())
            except PageError as error:
                return error
            except TimeoutError:
                return too_slow

        try:
            outcome = cache.get(key, attempt, timeout_seconds=deadline - time.monotonic())
        except TimeoutError:
            outcome = too_slow
        if isinstance(outcome, PageError):
            raise PageError(str(outcome), outcome.is_transient)
        return outcome

    def _visit(self, hop: _Hop, deadline: float) -> Source | _Hop:
        """The page, or where it redirects to."""
        url, robots = hop.url, urljoin(hop.url, "/robots.txt")
        rules = self._once(self._robots, robots, partial(self._read_robots, robots), deadline)
        if not _parsed(rules).can_fetch(url, AGENT):
            raise PageError("robots.txt forbids it")
        with self._slot(url), self._client.open(url, deadline, hop.cookies) as response:
            if target := redirect_of(response):
                cookies = hop.cookies.copy()
                cookies.update(response.cookies)
                return _Hop(target, cookies)
            if (status := response.status_code) not in (200, 203):
                raise PageError(f"HTTP {status}", is_transient=status in (408, 429) or status >= 500)
            content_type = response.headers.get("Content-Type", "")
            kind = _kind(content_type, _file_name(response))
            body = _page_of(response, deadline)
        return self._read(Document(body, url, content_type), kind, deadline)

    def _read(self, document: Document, kind: str, deadline: float) -> Source:
        # Parsed, a page takes some thirty times its size in memory.
        with self._one_large_page if len(document.body) > _LARGE_BYTES else nullcontext():
            if time.monotonic() > deadline:
                raise TimeoutError
            try:
                source = extract(document, "pdf" if document.body.startswith(b"%PDF-") else kind)
            except Unreadable as error:
                raise PageError(str(error)) from error
        return replace(source, publisher=source.publisher or site_of(document.url))

    def _read_robots(self, url: str, deadline: float) -> str:
        """As RFC 9309 has it: a missing file allows everything, and a server's failure nothing."""
        for _ in range(1 + MOST_REDIRECTS):
            with self._client.open(url, deadline) as response:
                if response.status_code >= 500:
                    raise PageError(
                        f"robots.txt cannot be read (HTTP {response.status_code})", is_transient=True
                    )
                if response.status_code == 200:
                    return body_of(response, _MOST_ROBOTS_BYTES, deadline).decode("utf-8-sig", "replace")
                if not (target := redirect_of(response)):
                    break
                url = target
        return ""

    def _slot(self, url: str) -> AbstractContextManager[None]:
        is_own = self._client.is_allowed(url) and not self._pace_allowed
        return nullcontext() if is_own else _HOSTS.slot(site_of(url))


@lru_cache(maxsize=16)
def _parsed(robots: str) -> Protego:
    return Protego.parse(robots)


def _page_of(response: requests.Response, deadline: float) -> bytes:
    most = MOST_MB * 2**20
    if (response.raw.length_remaining or 0) <= most and len(
        body := body_of(response, most, deadline)
    ) <= most:
        return body
    raise PageError(f"over {MOST_MB} MB")


def _lifetime(outcome: object) -> float:
    return _TRY_AGAIN_AFTER if isinstance(outcome, PageError) and outcome.is_transient else math.inf


def _file_name(response: requests.Response) -> str:
    headers = Message()
    headers["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    return headers.get_filename() or urlsplit(response.url).path


def _kind(content_type: str, file_name: str) -> str:
    media_type = content_type.partition(";")[0].strip().lower()
    by_ending = ENDINGS.get(PurePosixPath(file_name).suffix.lower())
    if by_ending and by_ending in _VAGUE.get(media_type, ()):
        return by_ending
    if media_type not in MEDIA_TYPES and (
        _SAYS_NOTHING.search(media_type) or (by_ending and media_type.startswith("application/"))
    ):
        return by_ending or "html"
    if media_type not in MEDIA_TYPES:
        raise PageError(f"not a page or a document ({media_type[:60]})")
    return MEDIA_TYPES[media_type]
