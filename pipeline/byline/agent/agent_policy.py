"""An agent's policy for the loop. Actions run in order, since one may build on what the last one did."""

from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter, ValidationError

from byline.agent.loop import Finish, SendBack
from byline.agent.parser import Action, Parsed, unfenced
from byline.agent.result import as_words
from byline.agent.run import AgentRun
from byline.agent.tools import ActionResult, Attempt, faults_in
from byline.agent.user_tools import ToolInRun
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
        self._thought = ""
        self._finish: Finish[object] | None = None
        self._was_left_open = False

    def before_reply(self) -> str:
        if not self._left:
            raise self._out_of_steps()
        is_near = self._left == 1 or self._left <= min(_FEW_STEPS, self._max_steps - 1)
        return self._templates("agent.steps_left", left=self._left) if is_near else ""

    def decide(self, reply: Parsed) -> Sequence[Action] | SendBack | Finish[object]:
        self._thought, self._left = reply.thought, self._left - 1
        if reply.thought:
            self._run.on_event(Event("thought", reply.thought))
        if reply.actions:
            if not (self._left or any(action.tool.lower() in self._ending for action in reply.actions)):
                raise self._out_of_steps()  # Nobody would read what they gave.
            return reply.actions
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

    def prepare(self, action: Action, attempt: Attempt) -> Attempt:
        """For the ToolRunner. Each result's `value` is what the model is told of it."""
        if self._finish:
            return lambda: ActionResult(action, "")
        if self._owed and action.tool.lower() != self._owed.lower():
            return lambda: ActionResult(action, self._templates("agent.first_tool", tool=self._owed))
        return lambda: ActionResult(action, self._record(attempt()))

    def observe(self, results: Sequence[ActionResult]) -> str | Finish[object]:
        outcomes = [{"action": each.action, "result": each.value} for each in results]
        return self._finish or self._templates("agent.observation", outcomes=outcomes)

    def _record(self, result: ActionResult) -> str:
        action, words = result.action, result.error or as_words(result.value)
        self._run.took(Step(self._thought, action.tool, action.input, words, round(result.seconds, 3)))
        if not result.is_malformed:
            self._owed = ""
        if result.error:
            return words
        if action.tool.lower() in self._ending:
            self._finish = Finish(result.value)
        if len(words) <= _LONGEST_RESULT:
            return as_text(words)
        cut = self._templates("agent.cut", shown=_LONGEST_RESULT, whole=len(words))
        return f"{as_text(words[:_LONGEST_RESULT])}\n{cut}"

    def _out_of_steps(self) -> JobError:
        message = (
            f"The agent gave no usable answer in {self._max_steps} steps. Raise max_steps, or ask for less."
        )
        return JobError(message, "limit")
