"""Between the protocol's text and LangChain's tools."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.tools import BaseTool
from pydantic import ValidationError

from byline.prompting import Templates

MOST_ACTIONS = 5


class BadAction(Exception):
    """`note` names the prompt that tells the model what was wrong."""

    def __init__(self, note: str, **values: object) -> None:
        super().__init__(note)
        self.note, self.values = note, values


def tool_named(name: str, tools: Sequence[BaseTool]) -> BaseTool:
    for tool in sorted(tools, key=lambda tool: tool.name != name):
        if tool.name.lower() == name.lower():
            return tool
    raise BadAction("unknown_tool", tool=name, tools=[tool.name for tool in tools])


def arguments_for(tool: BaseTool, typed: str) -> dict[str, Any]:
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


def failure(error: Exception, templates: Templates) -> str:
    """What the model is told in place of a result."""
    if isinstance(error, BadAction):
        return templates(f"protocol.{error.note}", **error.values)
    if isinstance(error, ValidationError):
        return templates("protocol.bad_arguments", faults=faults_in(error))
    return templates("protocol.tool_failed", error=f"{type(error).__name__}: {error}"[:500])


def faults_in(error: ValidationError) -> list[str]:
    """Without the values, one of which may be the caller's context."""
    faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
    return [fault.removeprefix(": ") for fault in faults]
