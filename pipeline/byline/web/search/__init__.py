"""Web search. A provider is one file here, and one line in PROVIDERS."""

from dataclasses import dataclass
from datetime import date
from pkgutil import resolve_name
from typing import Protocol

from byline.errors import UsageError

PROVIDERS = {
    "ddgs": "byline.web.search.ddgs:Ddgs",
    "searxng": "byline.web.search.searxng:Searxng",
    "tavily": "byline.web.search.tavily:Tavily",
}


@dataclass(frozen=True)
class Query:
    """Dates and sites are hints, which a provider passes on where it can. The caller filters the hits."""

    text: str
    language: str
    news: bool = False
    since: date | None = None
    today: date | None = None
    prefer_sites: tuple[str, ...] = ()
    ban_sites: tuple[str, ...] = ()


@dataclass(frozen=True)
class Hit:
    url: str
    title: str
    snippet: str
    published: date | None = None
    publisher: str = ""


class SearchError(Exception):
    """`down` means that any other query would fail too."""

    def __init__(self, message: str, down: bool = False) -> None:
        super().__init__(message)
        self.down = down


class Provider(Protocol):
    def search(self, query: Query) -> list[Hit]:
        """Best first. Safe to call from several threads."""


def open_provider(name: str) -> Provider:
    if name not in PROVIDERS:
        raise UsageError(f"There is no search provider {name!r}. Choose {', '.join(PROVIDERS)} or none.")
    provider: Provider = resolve_name(PROVIDERS[name])()
    return provider
