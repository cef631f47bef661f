"""The bare loop as a LangChain Runnable, for agents other than the writer."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool
from pydantic import TypeAdapter

from byline.agent.agent_policy import AgentPolicy
from byline.agent.conversation import Conversation
from byline.agent.history import Asking, History, asking
from byline.agent.loop import run_loop
from byline.agent.result import AgentResult, Guardrail, GuardrailError, Update, as_words
from byline.agent.run import AgentRun
from byline.agent.streaming import astreamed, streamed
from byline.agent.tools import MOST_ACTIONS, ToolRunner
from byline.agent.user_tools import Approver, Tool, ToolInRun
from byline.errors import JobError, UsageError
from byline.models import Caller, Meter, Model, open_model
from byline.prompting import Templates, as_text
from byline.settings import DEFAULT_MODEL
from byline.store.journal import Journal
from byline.text.languages import detect_language

_MAX_TOKENS = 4000  # Tokens for a reply. One that is cut is asked for again with more.


@dataclass(frozen=True, kw_only=True, eq=False)
class Agent(Runnable[LanguageModelInput, Any]):
    """A model, its instructions and its tools. It keeps nothing of a run, so many may share it."""

    instructions: str | Callable[[Any], Any] = ""
    model: str | BaseChatModel = DEFAULT_MODEL
    tools: Sequence[Tool | BaseTool | Callable[..., Any]] = ()
    output_type: Any = None
    first_tool: str = ""
    max_steps: int = 10
    approve: Approver | None = None
    input_guardrails: Sequence[Guardrail] = ()
    output_guardrails: Sequence[Guardrail] = ()
    guardrail: str = ""
    fallback_model: str | BaseChatModel | None = None
    effort: str = "medium"
    timeout: float = 600
    language: str = ""
    prompts: str | Path = ""
    name: str | None = None

    def __post_init__(self) -> None:
        names = [tool.name for tool in self._tools]
        if twice := {name for name in names if names.count(name) > 1}:
            raise UsageError(f"Two tools are named {min(twice)}. Rename one with Tool(..., name=...).")
        if self.first_tool and self.first_tool not in names:
            raise UsageError(f"first_tool is {self.first_tool!r}. Name one of the tools: {names}.")
        if not self.approve and (guarded := [tool.name for tool in self._tools if tool.needs_approval]):
            raise UsageError(f"The tool {guarded[0]} needs approval. Give the agent approve=FUNCTION.")
        if self.max_steps < 1 or self.timeout <= 0:
            raise UsageError("max_steps and timeout must be above zero. Raise them.")
        if self.effort not in ("low", "medium", "high", "xhigh", "max"):
            raise UsageError(f"effort is {self.effort!r}. Choose low, medium, high, xhigh or max.")

    def clone(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def as_tool(  # type: ignore[override]
        self, name: str | None = None, description: str = "", *, ends_run: bool = False
    ) -> BaseTool:
        """With `ends_run`, a hand-off: this agent sees the conversation so far, and has the last word."""
        if not (name := name or self.name):
            raise UsageError("An agent needs a name to be a tool. Give one to Agent() or to as_tool().")

        def ask(request: str) -> Any:
            outer = AgentRun.under_way()
            earlier = outer.messages if outer and ends_run else ()
            return self.invoke([*earlier, HumanMessage(request)], context=outer and outer.context).output

        return StructuredTool.from_function(
            ask, name=name, description=description or name, return_direct=ends_run
        )

    def invoke(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any
    ) -> AgentResult:
        """Takes `context=` and `history=`, as every other way to run it does."""
        return self._traced(input, config, lambda update: None, threading.Event(), None, **kwargs)

    async def ainvoke(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any
    ) -> AgentResult:
        updates = self.astream(input, config, **kwargs)
        (result,) = [update async for update in updates if isinstance(update, AgentResult)]
        return result

    def stream(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any
    ) -> Iterator[Update]:
        """Events and steps as they happen, then the result. Closing it stops the run."""
        return streamed(partial(self._traced, input, config, **kwargs))

    def astream(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any
    ) -> AsyncIterator[Update]:
        return astreamed(partial(self._traced, input, config, **kwargs))

    def _traced(
        self,
        input: LanguageModelInput,
        config: RunnableConfig | None,
        on_update: Callable[[Update], None],
        stop: threading.Event,
        loop: asyncio.AbstractEventLoop | None,
        *,
        context: Any = None,
        history: History | None = None,
    ) -> AgentResult:
        def answer(input: LanguageModelInput) -> AgentResult:
            asked = asking(input, history.messages if history else ())
            run = AgentRun(context, asked.messages, on_update, stop, loop, is_live=not self.output_guardrails)
            with run.as_outer():
                result = self._answer(asked, run)
            if history is not None:
                history.add_messages([HumanMessage(asked.question), AIMessage(as_words(result.output))])
            return result

        result: AgentResult = self._call_with_config(answer, input, config)
        return result

    def _answer(self, asked: Asking, run: AgentRun) -> AgentResult:
        run.guard("input", self.input_guardrails, asked.question)
        templates = Templates(
            self.language or detect_language(asked.question), Path(self.prompts) if self.prompts else None
        )
        output_type = TypeAdapter(self.output_type) if self.output_type not in (None, str) else None
        instructions = self.instructions(run.context) if callable(self.instructions) else self.instructions
        system = templates(
            "agent",
            instructions="\n\n".join([run.resolved(instructions), *asked.instructions]).strip(),
            tools=self._tools,
            most=MOST_ACTIONS,
            first_tool=self.first_tool,
            schema=as_words(output_type.json_schema()) if output_type else "",
        )
        caller = Caller(run.on_event, time_left=lambda: run.unless_stopped(self.timeout), spent=run.spend)
        conversation = Conversation(self._model, Meter(Journal(), caller), system, _MAX_TOKENS, asked.turns)
        tools = [ToolInRun.of(tool, run, templates, self.approve) for tool in self._tools]
        policy = AgentPolicy(run, tools, templates, output_type, self.first_tool, self.max_steps)
        runner = ToolRunner(tools, templates, policy.prepare, parallel=False)
        try:
            output = run_loop(conversation, runner, policy, as_text(asked.question))
        except JobError as error:
            if error.kind == "guardrail" and not isinstance(error, GuardrailError):
                raise GuardrailError("bedrock", f"{self.guardrail} blocked it".strip()) from error
            raise
        run.guard("output", self.output_guardrails, output)
        return run.result(output)

    @cached_property
    def _tools(self) -> list[Tool]:
        return [tool if isinstance(tool, Tool) else Tool(tool) for tool in self.tools]

    @cached_property
    def _model(self) -> Model:
        return open_model(
            self.model,
            fallback=self.fallback_model,
            effort=self.effort,
            timeout=self.timeout,
            guardrail=self.guardrail,
        )
