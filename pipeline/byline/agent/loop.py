"""The loop: ask, parse, act, observe. AgentExecutor turns it; a policy says what each turn means."""

from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any, TypeVar

from langchain_classic.agents import AgentExecutor, BaseMultiActionAgent
from langchain_core.agents import AgentAction, AgentFinish, AgentStep
from langchain_core.callbacks import CallbackManagerForChainRun, Callbacks
from langchain_core.exceptions import OutputParserException
from langchain_core.tools import BaseTool

from byline.agent.conversation import Conversation
from byline.agent.parser import Action
from byline.agent.policy import ActionResult, Finish, Policy, SendBack
from byline.agent.tools import arguments_for, tool_named
from byline.errors import BylineError

T = TypeVar("T")
Steps = list[tuple[AgentAction, Any]]


def run_loop(conversation: Conversation, tools: Sequence[BaseTool], policy: Policy[T], message: str) -> T:
    """Say `message`, and go on until the policy finishes or raises."""
    executor = XMLExecutor(
        agent=XMLAgent(conversation=conversation, policy=policy),
        tools=tools,
        handle_parsing_errors=True,
        max_iterations=None,  # Its own limits end a run with a stock sentence for an answer.
        name="AgentExecutor",
    )
    result: T = executor.invoke({"input": message})["output"]
    return result


class XMLAgent(BaseMultiActionAgent):
    conversation: Any
    policy: Any
    reported: int = 0

    @property
    def input_keys(self) -> list[str]:
        return ["input"]

    def plan(
        self, intermediate_steps: Steps, callbacks: Callbacks = None, **inputs: Any
    ) -> list[AgentAction] | AgentFinish:
        conversation: Conversation = self.conversation
        policy: Policy[object] = self.policy
        steps, self.reported = intermediate_steps[self.reported :], len(intermediate_steps)

        message = self._report(steps) if steps else inputs["input"]
        if isinstance(message, Finish):
            return AgentFinish({"output": message.result}, "")
        reply = conversation.say(f"{message}\n\n{policy.before_reply()}".strip(), callbacks)
        match policy.decide(reply):
            case Finish(result):
                return AgentFinish({"output": result}, reply.text)
            case SendBack(correction):
                raise OutputParserException(correction, correction, reply.text or " ", send_to_llm=True)
            case actions:
                return [AgentAction(action.tool, action.input, reply.text) for action in actions]

    async def aplan(
        self, intermediate_steps: Steps, callbacks: Callbacks = None, **inputs: Any
    ) -> list[AgentAction] | AgentFinish:
        raise TypeError("The loop is synchronous, as boto3 is. Run it on a thread.")

    def _report(self, steps: Steps) -> str | Finish[object]:
        if isinstance(correction := steps[0][1], str):
            return correction
        policy: Policy[object] = self.policy
        return policy.observe([ActionResult(_action(action), started.result()) for action, started in steps])


class XMLExecutor(AgentExecutor):
    """Each step's observation is a future, so that the policy can run a reply's actions side by side."""

    def _perform_agent_action(
        self,
        name_to_tool_map: dict[str, BaseTool],
        color_mapping: dict[str, str],
        agent_action: AgentAction,
        run_manager: CallbackManagerForChainRun | None = None,
    ) -> AgentStep:
        perform, action = super()._perform_agent_action, _action(agent_action)

        def run() -> object:
            try:
                tool = tool_named(action.tool, self.tools)
                call = AgentAction(tool.name, arguments_for(tool, action.input), agent_action.log)
                return perform(name_to_tool_map, color_mapping, call, run_manager).observation
            except BylineError:
                raise
            except Exception as error:
                return error

        assert isinstance(self.agent, XMLAgent)
        started: Future[object] = self.agent.policy.start(action, run)
        return AgentStep(action=agent_action, observation=started)

    def _get_tool_return(self, next_step_output: tuple[AgentAction, str]) -> None:
        """Whether a tool ends the run is for the policy to say."""


def _action(action: AgentAction) -> Action:
    return Action(action.tool, str(action.tool_input))
