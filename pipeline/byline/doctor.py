"""Tries each thing that a job needs, for real, and apart from the others."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from byline.errors import BylineError, JobError
from byline.events import Event
from byline.job import Turn
from byline.jobs.resources import Resources
from byline.models import Caller, judge_for
from byline.settings import Settings
from byline.web.search import Query, SearchError
from byline.writing.brief_parser import brief_for, today_in

_SECONDS = 60


def examine(settings: Settings) -> Iterator[tuple[str, bool, str]]:
    """Each thing's name, whether it works, and what was seen or how to mend it."""
    kit = Resources()
    models = {} if settings.is_extractive else {"model": settings.model}
    if settings.checking == "full":
        models["judge"] = settings.judge_model or judge_for(settings.model)
    if settings.fallback_model:
        models["fallback"] = settings.fallback_model
    trials: dict[str, Callable[[], str]] = {
        "credentials": partial(_credentials, settings, kit),
        **{name: partial(_model, settings, kit, model) for name, model in models.items()},
        "search": partial(_search, settings, kit),
        **({"docs": partial(_documents, settings, kit)} if settings.docs else {}),
        "store": partial(_store, settings, kit),
    }
    can_ask = True
    for name, trial in trials.items():
        try:
            if name in models and not can_ask:
                raise JobError("Not tried. Mend the credentials first.")
            yield name, True, trial()
        except (BylineError, SearchError) as error:
            can_ask &= name != "credentials"
            yield name, False, str(error)


def _credentials(settings: Settings, kit: Resources) -> str:
    kit.model(settings, brief_for("doctor", settings, today_in(settings.timezone)))
    return "The extractive model needs none." if settings.is_extractive else "Found."


def _model(settings: Settings, kit: Resources, name: str) -> str:
    alone = replace(settings, model=name, fallback_model="", effort="low")
    brief = brief_for("doctor", alone, today_in(settings.timezone))
    model, templates, deadline = (
        kit.model(alone, brief),
        kit.templates(alone, "en"),
        time.monotonic() + _SECONDS,
    )

    def no_waiting(event: Event) -> None:
        if event.kind == "wait":
            cause = event.text.partition(";")[0]
            raise JobError(f"{cause}. Check the network, the Region and the quota, or try again later.")

    ping = templates("notes.ping")
    caller = Caller(no_waiting, lambda: deadline - time.monotonic())
    reply = model.ask(ping, [Turn("user", ping)], max_tokens=50, caller=caller, cache=False)
    price = " Its price is unknown; give it with --price to count cost." if model.unpriced else ""
    return f"{name} answered in {reply.seconds:.1f} s.{price}"


def _search(settings: Settings, kit: Resources) -> str:
    name, provider = kit.search_name(settings), kit.provider(settings)
    if not provider:
        return "Off."
    if not (hits := provider.search(Query("weather news", "en"))):
        return f"{name} answered, with no result for a common query. If articles find no source, try another."
    return f"{name} gave {len(hits)} results."


def _documents(settings: Settings, kit: Resources) -> str:
    return " ".join(kit.documents(settings).skipped) or "Every file can be read."


def _store(settings: Settings, kit: Resources) -> str:
    store = kit.store(settings)
    with store.hold("doctor") as held:
        held.journal().once("trial", bool, lambda: True)
        held.erase()
    return f"{store.location} can be written."
