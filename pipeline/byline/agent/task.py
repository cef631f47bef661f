"""An agent's policy for the loop. Actions run in order, since one may build on what the last one did."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

from pydantic import TypeAdapter, ValidationError

from byline.agent.parser import Action, Parsed, unfenced
from byline.agent.policy import ActionResult, Finish, SendBack
from byline.agent.result import as_words
from byline.agent.run import AgentRun
from byline.agent.toolbox import NotDone, ToolInRun
from byline.agent.tools import MOST_ACTIONS, BadAction, failure, faults_in
from byline.article import Step
from byline.errors import JobError
from byline.events import Event
from byline.prompting import Templates, as_text

_FEW_STEPS = 3
_LONGEST_RESULT = 50_000


class AgentPolicy:
    def __init__(
        self,
        run: AgentRun,
        tools: Sequence[ToolInRun],
        templates: Templates,
        output_type: TypeAdapter[Any] | None,
        first_tool: str,
        max_steps: int,
    ) -> None:
        self._run, self._templates, self._output_type = run, templates, output_type
        self._ending = {each.name.lower() for each in tools if each.tool.ends_run}
        self._owed = first_tool
        self._max_steps = self._left = max_steps
        self._reply = Parsed("")
        self._finish: Finish[object] | None = None
        self._was_left_open = False

    def before_reply(self) -> str:
        if not self._left:
            raise self._out_of_steps()
        is_near = self._left == 1 or self._left <= min(_FEW_STEPS, self._max_steps - 1)
        return self._templates("agent.steps_left", left=self._left) if is_near else ""

    def decide(self, reply: Parsed) -> Sequence[Action] | SendBack | Finish[object]:
        self._reply, self._left = reply, self._left - 1
        if reply.thought:
            self._run.hear(Event("thought", reply.thought))
        if reply.actions:
            if not (self._left or any(action.tool.lower() in self._ending for action in reply.actions)):
                raise self._out_of_steps()  # Nobody would read what they gave.
            return reply.actions[:MOST_ACTIONS]
        if reply.fault:
            return SendBack(self._templates(f"protocol.{reply.fault}"))
        if self._owed:
            return SendBack(self._templates("agent.first_tool", tool=self._owed))
        if not (reply.is_closed or self._was_left_open):
            self._was_left_open = True  # A stop sequence may have cut it. The next call has none.
            return SendBack(self._templates("agent.left_open"))
        if not self._output_type:
            return Finish(reply.answer)
        try:
            return Finish(self._output_type.validate_json(unfenced(reply.answer)))
        except ValidationError as error:
            return SendBack(self._templates("agent.wrong_output", faults=faults_in(error)))

    def start(self, action: Action, run: Callable[[], object]) -> Future[object]:
        told: Future[object] = Future()
        told.set_result("" if self._finish else self._perform(action, run))
        return told

    def observe(self, outcomes: Sequence[ActionResult]) -> str | Finish[object]:
        if self._finish:
            return self._finish
        observation = self._templates("agent.observation", outcomes=outcomes)
        if len(self._reply.actions) > MOST_ACTIONS:
            observation += "\n" + self._templates("protocol.too_many_actions", most=MOST_ACTIONS)
        return observation

    def _perform(self, action: Action, run: Callable[[], object]) -> str:
        """What the model is told of it."""
        if self._owed and action.tool.lower() != self._owed.lower():
            return self._templates("agent.first_tool", tool=self._owed)
        started = time.monotonic()
        result = run()
        if not isinstance(result, BadAction | ValidationError):
            self._owed = ""
        if isinstance(result, Exception):
            words = told = str(result) if isinstance(result, NotDone) else failure(result, self._templates)
        else:
            words = as_words(result)
            told = as_text(words[:_LONGEST_RESULT])
            if len(words) > _LONGEST_RESULT:
                told += "\n" + self._templates("agent.cut", shown=_LONGEST_RESULT, whole=len(words))
            if action.tool.lower() in self._ending:
                self._finish = Finish(result)
        seconds = round(time.monotonic() - started, 3)
        self._run.took(Step(self._reply.thought, action.tool, action.input, words, seconds))
        return told

    def _out_of_steps(self) -> JobError:
        message = (
            f"The agent gave no usable answer in {self._max_steps} steps. Raise max_steps, or ask for less."
        )
        return JobError(message, "limit")
