"""The `read` tool: more of a source, or a page whose address has been shown."""

import re
from contextlib import suppress
from dataclasses import dataclass

from byline.brief import Brief
from byline.prompting import Templates
from byline.research.beat_history import BeatHistory
from byline.research.ledger import Ledger
from byline.research.pages import Pages
from byline.research.result import ToolResult
from byline.source import Link, Source, is_on, is_web
from byline.text.ranking import Index
from byline.web.http import PageError, request_url

_LINKS_LISTED = 6
NUMBER = re.compile(r"(?:source|出典|資料)? ?[\[#]?(\d{1,4})\]?(?![\d.]*\w)[ ,:、]*", re.IGNORECASE)


@dataclass(frozen=True)
class Read:
    brief: Brief
    ledger: Ledger
    pages: Pages
    coverage: BeatHistory
    templates: Templates

    def __call__(self, wanted: str, look_for: str = "") -> ToolResult:
        """What to look for may also follow the number or the address."""
        if number := NUMBER.match(wanted):
            source = self.ledger.sources.get(int(number[1]))
            if not source:
                return self._refusal("no_such_source", number=number[1])
            return self._findings(source, look_for or wanted[number.end() :])
        typed, *rest = wanted.split(maxsplit=1) or [""]
        url = self._shown(typed)
        if not url:
            # A page could otherwise have private text sent away, inside an address that it dictates.
            return self._refusal("not_shown")
        if is_on(url, self.brief.ban_sites) or not (url in self._given() or self.pages.may_open(url)):
            return self._refusal("outside_brief")
        fetched = self.pages.get(url)
        if not fetched.source:
            return self._refusal("unreadable", self.pages.failure(url, fetched), error=fetched.error)
        if self.coverage.has_text(fetched.source):
            return ToolResult(notes=(self.templates("tools.covered", count=1),), covered=1)
        if not (url in self._given() or self.pages.admits(fetched.source)):
            return self._refusal("outside_brief")
        return self._findings(fetched.source, look_for or "".join(rest), fetched.seconds)

    def _given(self) -> list[str]:
        return [_plain(url) for url in self.brief.urls]

    def _shown(self, typed: str) -> str | None:
        known = {*map(_plain, filter(is_web, self.ledger.addresses)), *self._given()}
        spellings = map(_plain, (typed, typed.rstrip(".,;)、。"), typed.replace("&amp;", "&")))
        return next((url for url in spellings if url in known), None)

    def _findings(self, source: Source, look_for: str, seconds: float = 0) -> ToolResult:
        query = look_for.strip() or self.brief.topic
        links = [link for link in source.links if self.pages.may_open(link.url)]
        return ToolResult(
            query=query,
            sources=(source,),
            links=_most_relevant(links, query),
            seconds=seconds,
            must_match=bool(look_for.strip()),
        )

    def _refusal(self, note: str, failure: str = "", **values: object) -> ToolResult:
        return ToolResult(notes=(self.templates(f"tools.{note}", **values),), failure=failure)


def _plain(url: str) -> str:
    with suppress(PageError):
        return request_url(url)
    return url


def _most_relevant(links: list[Link], query: str) -> tuple[Link, ...]:
    ranked = dict.fromkeys([*Index(link.text for link in links).search(query), *range(len(links))])
    return tuple(links[position] for position in list(ranked)[:_LINKS_LISTED])
