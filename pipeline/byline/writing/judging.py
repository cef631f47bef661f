"""The judge, with its calls metered and journaled like the writer's."""

from collections.abc import Callable

from byline.checks import Judge, LLMJudge
from byline.errors import JobError
from byline.job import Turn
from byline.models import Meter, Model
from byline.prompting import Templates


def judge_on(
    model: Model | None,
    meter: Meter,
    templates: Templates,
    on_fault: Callable[[JobError], None] = lambda error: None,
) -> Judge | None:
    if model is None:
        return None

    def ask(system: str, message: str, max_tokens: int) -> str:
        try:
            # No later call shares this prefix, and writing to the cache costs more than not.
            return meter.ask(
                model, system, [Turn("user", message)], max_tokens=max_tokens, purpose="judge", cache=False
            ).text
        except JobError as error:
            on_fault(error)
            raise

    return LLMJudge(ask, templates)
