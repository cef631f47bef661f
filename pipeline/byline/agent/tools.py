"""Runs the actions of a reply on LangChain's tools, and words whatever goes wrong for the model."""

import json
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from langchain_core.tools import BaseTool
from pydantic import ValidationError

from byline.agent.parser import Action
from byline.errors import BylineError
from byline.prompting import Templates
from byline.threads import spawn

MOST_ACTIONS = 5


class BadAction(Exception):
    """`note` names the prompt that tells the model what was wrong."""

    def __init__(self, note: str, **values: object) -> None:
        super().__init__(note)
        self.note, self.values = note, values


class NotDone(Exception):
    """A tool was not allowed to run, or to finish. The text is for the model."""


@dataclass(frozen=True)
class ActionResult:
    """`error` is what the model is told in place of a `value`. The tool never saw an `is_malformed` one."""

    action: Action
    value: object = None
    error: str = ""
    is_malformed: bool = False
    seconds: float = 0


Attempt = Callable[[], ActionResult]


@dataclass(frozen=True)
class ToolRunner:
    """`prepare` sees the actions in their order, and may wrap or replace the attempt at each."""

    tools: Sequence[BaseTool]
    templates: Templates
    prepare: Callable[[Action, Attempt], Attempt]
    parallel: bool

    @property
    def too_many_actions(self) -> str:
        return self.templates("protocol.too_many_actions", most=MOST_ACTIONS)

    def start(self, action: Action, call: Callable[[str, dict[str, Any]], object]) -> Future[ActionResult]:
        """`call` is the executor's way to a tool, which tells LangChain's callbacks."""
        attempt = self.prepare(action, lambda: self._attempt(action, call))
        if self.parallel:
            return spawn(attempt)
        done: Future[ActionResult] = Future()
        done.set_result(attempt())
        return done

    def _attempt(self, action: Action, call: Callable[[str, dict[str, Any]], object]) -> ActionResult:
        started = time.monotonic()
        try:
            tool = self._tool_named(action.tool)
            value = call(tool.name, _arguments_for(tool, action.input))
        except BylineError:
            raise
        except Exception as error:
            is_malformed = isinstance(error, BadAction | ValidationError)
            return ActionResult(action, None, self._explain(error), is_malformed, time.monotonic() - started)
        return ActionResult(action, value, seconds=time.monotonic() - started)

    def _tool_named(self, name: str) -> BaseTool:
        for tool in sorted(self.tools, key=lambda tool: tool.name != name):
            if tool.name.lower() == name.lower():
                return tool
        raise BadAction("unknown_tool", tool=name, tools=[tool.name for tool in self.tools])

    def _explain(self, error: Exception) -> str:
        match error:
            case NotDone():
                return str(error)
            case BadAction():
                return self.templates(f"protocol.{error.note}", **error.values)
            case ValidationError():
                return self.templates("protocol.bad_arguments", faults=faults_in(error))
        return self.templates("protocol.tool_failed", error=f"{type(error).__name__}: {error}"[:500])


def _arguments_for(tool: BaseTool, typed: str) -> dict[str, Any]:
    """One argument is plain text; several are a JSON object."""
    names = list(tool.args)
    if not names:
        return {}
    first = tool.args[names[0]]
    takes_text = any(kind.get("type") == "string" for kind in first.get("anyOf", [first]))
    # LangChain turns "2" into 2 only for a tool with a Pydantic schema.
    is_json = typed.startswith(("{", "[")) or first.get("type") in ("integer", "number", "boolean")
    try:
        given = json.loads(typed) if is_json else None
    except (ValueError, RecursionError):
        given = None
    if isinstance(given, dict) and (len(names) > 1 or list(given) == names):
        return given
    if typed.startswith("{") and len(names) > 1:
        raise BadAction("not_json", tool=tool.name, names=names)
    return {names[0]: typed if given is None or takes_text else given} if typed else {}


def faults_in(error: ValidationError) -> list[str]:
    """Without the values, one of which may be the caller's context."""
    faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
    return [fault.removeprefix(": ") for fault in faults]
