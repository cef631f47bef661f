"""Runs a reply's actions side by side, enters what they find in the ledger, and words it for the model."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import replace

from langchain_core.tools import BaseTool, StructuredTool

from byline.agent.parser import Action, Parsed
from byline.agent.policy import ActionResult
from byline.agent.run import AgentRun
from byline.agent.toolbox import NotDone, ToolInRun
from byline.agent.tools import MOST_ACTIONS, failure
from byline.article import Step
from byline.events import Event, Listener
from byline.job import Call
from byline.readers import load_reader
from byline.research.ledger import Ledger
from byline.research.pages import Pages
from byline.research.read import Read
from byline.research.result import ToolResult
from byline.research.search import Search
from byline.research.user_tools import sources_from
from byline.source import site_of
from byline.text.arithmetic import calculate
from byline.text.scripts import count_tokens
from byline.threads import parallel_map, spawn
from byline.writing.assignment import Assignment
from byline.writing.limits import seconds_for

# Tokens of passages in one step.
_TIMES_THE_ARTICLE, _FOR_EACH_ACTION, _FEWEST, _MOST = 2.25, 1000, 3000, 24_000
_LONGEST_QUERY = 400


class Fieldwork:
    """`findings` and `steps` list every action so far, in the order in which they were asked for."""

    def __init__(self, assignment: Assignment, ledger: Ledger, trace: list[Call], listener: Listener) -> None:
        brief, settings, kit = assignment.brief, assignment.settings, assignment.kit
        self.findings: list[ToolResult] = []
        self.steps: list[Step] = []
        self._brief, self._journal, self._ledger = brief, assignment.journal, ledger
        self._trace, self._listener = trace, listener
        self._templates = templates = kit.templates(settings, brief.language)
        self._users_tools = {tool.name.lower() for tool in kit.tools}
        self._patience = min(seconds_for(settings, brief.length), 3600)  # For a tool of the user's.
        self._turn, self._thought, self._left_out = 0, "", False
        self._done: set[tuple[str, str]] = set()

        pages = Pages(brief, lambda: kit.fetcher(settings), self._journal, listener)
        provider, shelves = kit.provider(settings), kit.shelves(settings, listener)
        self._search = Search(
            brief,
            provider,
            shelves,
            lambda: kit.library(settings).titles if settings.docs else (),
            pages,
            assignment.coverage,
            self._journal,
            templates,
        )
        self._read = Read(brief, ledger, pages, assignment.coverage, templates)
        self.can_search = bool(provider or shelves)
        if provider:
            spawn(lambda: load_reader("html"))  # While the model chooses its queries.
        own = [
            *([self._tool("search", self._search_for, "query")] if self.can_search else []),
            self._tool("read", self._read_from, "source", "look_for"),
            self._tool("calculate", self._calculate, "expression"),
        ]
        run = AgentRun(
            None, (), lambda update: None, assignment.worker.stop, assignment.worker.loop, is_live=False
        )
        self.tools: list[BaseTool] = [*own, *(ToolInRun.of(tool, run, None, templates) for tool in kit.tools)]
        self.described = [
            *(f"{tool.name}({', '.join(tool.args)}): {tool.description}" for tool in own),
            *(f"{tool.name}({tool.schema}): {tool.tool.description}" for tool in kit.tools),
        ]

    def read_given_pages(self) -> str:
        """The observation that comes with the brief."""
        found = parallel_map(self._read, self._brief.urls)
        actions = [Action("read", url) for url in self._brief.urls]
        return self.observe(list(map(ActionResult, actions, found)))

    def take(self, reply: Parsed, turn: int) -> Sequence[Action]:
        """The reply's actions that will be run."""
        self._turn, self._thought, self._left_out = turn, reply.thought, len(reply.actions) > MOST_ACTIONS
        if reply.thought:
            self._listener(Event("thought", reply.thought))
        return reply.actions[:MOST_ACTIONS]

    def start(self, action: Action, run: Callable[[], object]) -> Future[object]:
        if _gist(action) in self._done:
            return spawn(lambda: ToolResult(notes=(self._templates("tools.repeated"),)))
        self._done.add(_gist(action))
        if action.tool.lower() not in self._users_tools:
            return spawn(run)
        key = f"tool/{self._turn}/{action.tool}/{action.input}"
        return spawn(lambda: self._journal.once(key, ToolResult, lambda: self._users_tool(action, run)))

    def observe(self, outcomes: Sequence[ActionResult]) -> str:
        found = [self._as_findings(outcome.result) for outcome in outcomes]
        readers = sum(bool(findings.sources) for findings in found)
        wanted = max(_TIMES_THE_ARTICLE * self._brief.length.tokens, _FOR_EACH_ACTION * readers, _FEWEST)
        budget = int(min(wanted, _MOST))
        observations = []
        for outcome, findings in zip(outcomes, found, strict=True):
            observation, tokens = self._enter(findings, budget // max(readers, 1))
            budget, readers = budget - tokens, readers - bool(findings.sources)
            observations.append(observation)
            self._record(outcome.action, findings, observation)
        if self._left_out:
            observations.append(self._templates("protocol.too_many_actions", most=MOST_ACTIONS))
        return "\n".join(observations)

    def _enter(self, findings: ToolResult, budget: int) -> tuple[str, int]:
        """The observation, and the tokens of its passages."""
        ledger = self._ledger
        shown = ledger.show(list(map(ledger.enter, findings.sources)), findings.query, budget)
        ledger.addresses.update(link.url for link in findings.links)
        ledger.calculations.extend(filter(None, [findings.calculation]))
        sources = [
            (number, source, source.publisher or site_of(source.url), shown[number])
            for number, source in ((number, ledger.sources[number]) for number in shown)
        ]
        observation = self._templates(
            "observation", sources=sources, links=findings.links, notes=findings.notes
        )
        return observation, sum(count_tokens(text) for texts in shown.values() for text in texts)

    def _record(self, action: Action, findings: ToolResult, observation: str) -> None:
        if findings.failure:
            self._done.discard(_gist(action))  # It may work the next time.
        seconds = round(findings.seconds, 3)
        self.findings.append(findings)
        self.steps.append(Step(self._thought, action.tool, action.input, observation, seconds))
        self._trace.append(Call(action.tool, action.input, seconds))

    def _tool(self, name: str, work: Callable[..., ToolResult], *arguments: str) -> BaseTool:
        schema = {"type": "object", "properties": {argument: {"type": "string"} for argument in arguments}}
        description = self._templates(f"tools.{name}")
        return StructuredTool(name=name, description=description, args_schema=schema, func=work)

    def _search_for(self, query: object = "") -> ToolResult:
        text = " ".join(str(query).split())[:_LONGEST_QUERY]
        if not text:
            return ToolResult(notes=(self._templates("tools.no_query"),))
        self._listener(Event("search", text))
        findings = self._search(text, self._turn)
        if findings.failure:
            self._listener(Event("note", findings.failure))
        return findings

    def _read_from(self, source: object = "", look_for: object = "", **others: object) -> ToolResult:
        wanted = source or others.get("url") or others.get("id") or ""
        return self._read(str(wanted).strip(), str(look_for or others.get("query") or ""))

    def _calculate(self, expression: object = "") -> ToolResult:
        if not (done := calculate(str(expression))):
            return ToolResult(notes=(self._templates("tools.bad_sum"),))
        line = f"{done.expression} = {done.result}"
        self._listener(Event("calculate", line))
        return ToolResult(notes=(line,), calculation=done)

    def _users_tool(self, action: Action, run: Callable[[], object]) -> ToolResult:
        self._listener(Event("tool", f"{action.tool} {action.input}".strip()))
        started, call = time.monotonic(), spawn(run)
        if not wait([call], self._patience).done:
            return self._as_findings(NotDone(self._templates("agent.timed_out", seconds=self._patience)))
        result = call.result()
        if isinstance(result, Exception):
            return self._as_findings(result)
        sources = [
            replace(source, retrieved=self._brief.today) for source in sources_from(result, action.tool)
        ]
        return ToolResult(
            query=f"{action.input} {self._brief.topic}",
            sources=tuple(sources),
            notes=() if sources else (self._templates("tools.no_results", query=action.input),),
            seconds=time.monotonic() - started,
        )

    def _as_findings(self, result: object) -> ToolResult:
        if isinstance(result, ToolResult):
            return result
        assert isinstance(result, Exception)
        note = str(result) if isinstance(result, NotDone) else failure(result, self._templates)
        return ToolResult(notes=(note,), failure=note)


def _gist(action: Action) -> tuple[str, str]:
    text = " ".join(action.input.split())
    return action.tool.lower(), text.casefold() if action.tool.lower() == "search" else text
