"""One conversation with the writing model, from its first search to its last repair."""

from collections.abc import Sequence
from typing import TypeVar

from byline.agent.conversation import Conversation
from byline.agent.loop import Policy, run_loop
from byline.agent.parser import Action, Parsed
from byline.brief import Brief
from byline.job import Turn
from byline.research.ledger import Ledger
from byline.research.tools import ResearchTools
from byline.writing.context import RunContext

T = TypeVar("T")

_TOKENS_BESIDE_THE_ARTICLE = 1500  # For the thought, the summary and the tags.


class Session:
    """`steps` counts the replies that `--max-steps` limits."""

    def __init__(self, brief: Brief, run: RunContext, ledger: Ledger, turns: Sequence[Turn] = ()) -> None:
        self.brief, self.ledger, self.steps = brief, ledger, 0
        self.tools = ResearchTools(
            brief,
            ledger,
            run.tools,
            run.prompts,
            run.journal,
            run.listener,
            run.control,
            run.spending.trace,
        )
        self.conversation = Conversation(
            run.model,
            run.spending.writer,
            # Nothing of the brief is in here, so every job of a batch reads it from the cache.
            run.prompts("system", tools=self.tools.descriptions),
            max_tokens=2 * brief.length.tokens + _TOKENS_BESIDE_THE_ARTICLE,
            turns=turns,
        )

    @property
    def turn(self) -> int:
        return len(self.conversation.turns)

    def say(self, message: str, policy: Policy[T]) -> T:
        """Goes on, through any actions, until the policy has its result."""
        return run_loop(self.conversation, self.tools.runner, policy, message)

    def actions_of(self, reply: Parsed) -> Sequence[Action]:
        """For a policy that has chosen to run them."""
        self.tools.begin(self.turn, reply.thought)
        return reply.actions
