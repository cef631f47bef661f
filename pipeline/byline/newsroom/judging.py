"""The judge, with its calls metered and journaled like the writer's."""

from byline.checks import Judge
from byline.job import Turn
from byline.models import Meter, Model
from byline.templates import Templates


def judge_on(model: Model | None, meter: Meter, templates: Templates) -> Judge | None:
    if model is None:
        return None

    def ask(system: str, message: str, room: int) -> str:
        # No later call shares this prefix, and writing to the cache costs more than not.
        return meter.ask(model, system, [Turn("user", message)], room=room, purpose="judge", cache=False).text

    return Judge(ask, templates)
