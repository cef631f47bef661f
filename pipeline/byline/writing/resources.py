"""What jobs share: models, search, the fetcher, documents and prompts. Each is opened once, when needed."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from langchain_core.retrievers import BaseRetriever

from byline.agent.toolbox import Tool
from byline.brief import Brief
from byline.checks import Check
from byline.errors import UsageError
from byline.events import Event, Listener
from byline.models import Limiter, Model, judge_for, open_model
from byline.prompting import Templates
from byline.research.documents import DocumentIndex
from byline.research.search import PAGES_READ, LocalSearch
from byline.research.user_tools import sources_from
from byline.settings import EXTRACTIVE, Settings
from byline.source import Source
from byline.store import Store, open_store
from byline.web.fetch import Fetcher
from byline.web.search import Provider, SearchError, open_provider
from byline.writing.limits import seconds_for

T = TypeVar("T")

_OWN_TOOLS = ("search", "read", "calculate")


class Resources:
    """Safe to share among threads. `tools` may hold functions, LangChain tools and retrievers."""

    def __init__(self, tools: Sequence[Any] = (), checks: Sequence[Check] = ()) -> None:
        self.retrievers = [tool for tool in tools if isinstance(tool, BaseRetriever)]
        others = (tool for tool in tools if not isinstance(tool, BaseRetriever))
        self.tools = [tool if isinstance(tool, Tool) else Tool(tool) for tool in others]
        self.checks = checks
        if taken := [tool.name for tool in self.tools if tool.name.lower() in _OWN_TOOLS]:
            raise UsageError(f"byline has its own tool named {taken[0]}. Give yours another name.")
        if odd := [tool.name for tool in self.tools if tool.needs_approval]:
            raise UsageError(f"The tool {odd[0]} needs approval, which only byline.Agent can ask for.")
        self._limiter = Limiter()
        self._opened: dict[object, Any] = {}
        self._lock = threading.RLock()

    def store(self, settings: Settings) -> Store:
        return self._once(("store", settings.store), lambda: open_store(settings.store))

    def templates(self, settings: Settings, language: str) -> Templates:
        folder = Path(settings.prompts) if settings.prompts else None
        return self._once(("prompts", language, folder), lambda: Templates(language, folder))

    def fingerprint(self, settings: Settings, language: str) -> str:
        """Of all that a journal's entries were answers to."""
        tools = [(tool.name, tool.tool.description, tool.schema) for tool in self.tools]
        parts = (self.templates(settings, language).fingerprint, tools, len(self.retrievers))
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    def validate(self, settings: Settings, brief: Brief) -> None:
        """Raises now whatever would be raised when the job first needs each thing."""
        if not (self.provider(settings) or settings.docs or settings.url or self.tools or self.retrievers):
            raise UsageError("With --search none there is nothing to research. Add --docs or --url.")
        self.fetcher(settings)
        self.model(settings, brief)
        self.judge(settings, brief)

    def model(self, settings: Settings, brief: Brief) -> Model:
        if settings.is_extractive:
            from byline.extractive import extractive

            return extractive(brief, self.templates(settings, brief.language))
        return self._model(settings, brief, settings.model, settings.effort, settings.guardrail)

    def judge(self, settings: Settings, brief: Brief) -> Model | None:
        if settings.checking != "full":
            return None
        return self._model(settings, brief, settings.judge_model or judge_for(settings.model), "low", "")

    def provider(self, settings: Settings) -> Provider | None:
        name = self.search_name(settings)
        return None if name == "none" else self._once(("search", name), lambda: open_provider(name))

    def search_name(self, settings: Settings) -> str:
        """A retriever is as private as a document."""
        return "none" if self.retrievers and not settings.search else settings.searching

    def fetcher(self, settings: Settings) -> Fetcher:
        return self._once(("fetcher", settings.allow_host), lambda: Fetcher(settings.allow_host))

    def library(self, settings: Settings) -> DocumentIndex:
        docs, output = settings.docs, settings.output
        # An output that lies elsewhere must not keep jobs from sharing a library.
        if output and not any(Path(output).resolve().is_relative_to(Path(each).resolve()) for each in docs):
            output = ""
        return self._once(("docs", docs, output), lambda: DocumentIndex(map(Path, docs), output))

    def shelves(self, settings: Settings, listener: Listener) -> list[LocalSearch]:
        def documents(query: str, among: Callable[[Source], bool]) -> list[Source]:
            library = self.library(settings)
            for message in library.skipped:
                self.warn_once(message, listener)
            return library.search(query, PAGES_READ, among)

        retrievers: list[LocalSearch] = [partial(_retrieved, retriever) for retriever in self.retrievers]
        return [documents, *retrievers] if settings.docs else retrievers

    def warn_once(self, message: str, listener: Listener) -> None:
        self._once(("warning", message), lambda: listener(Event("warning", message)))

    def _model(self, settings: Settings, brief: Brief, chosen: Any, effort: str, guardrail: str) -> Model:
        fallback = settings.fallback_model
        if EXTRACTIVE in (chosen, fallback):
            raise UsageError(
                "The extractive model can neither judge nor stand in for another. "
                "Use --check rules with it, or name a --judge-model."
            )
        timeout = seconds_for(settings, brief.length)
        names = [each if isinstance(each, str) else id(each) for each in (chosen, fallback)]
        model = self._once(
            ("model", *names, effort, guardrail, settings.price, min(timeout, 900) // 60),
            lambda: open_model(
                chosen,
                fallback=fallback,
                effort=effort,
                timeout=timeout,
                prices=settings.price,
                guardrail=guardrail,
                limiter=self._limiter,
            ),
        )
        if (settings.max_cost or settings.budget) and model.unpriced:
            raise UsageError(
                f"The price of {model.unpriced[0]} is unknown, so a limit on cost cannot be kept. "
                "Give it with --price IN/OUT, in dollars per million tokens, or drop the limit."
            )
        return model

    def _once(self, key: object, make: Callable[[], T]) -> T:
        with self._lock:
            if key not in self._opened:
                self._opened[key] = make()
            opened: T = self._opened[key]
            return opened


def _retrieved(retriever: BaseRetriever, query: str, among: Callable[[Source], bool]) -> list[Source]:
    name = retriever.get_name()
    try:
        documents = retriever.invoke(query)
    except Exception as error:
        raise SearchError(f"{name} failed: {type(error).__name__}: {error}") from error
    return list(filter(among, sources_from(documents, name)))
