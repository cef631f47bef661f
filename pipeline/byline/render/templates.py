"""Filling the HTML templates in pages/, which escape whatever they are given."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby

from jinja2 import Environment, FunctionLoader, StrictUndefined

from byline.article import Evidence
from byline.render.edition import Edition
from byline.render.prose import Run, blocks_of


def asset(name: str) -> str:
    return files("byline.render").joinpath("pages", name).read_text("utf-8")


def fill(template: str, edition: Edition, **values: object) -> str:
    blocks = blocks_of(edition.text, edition.claims)
    page = _environment().get_template(template)
    return page.render(edition=edition, labels=edition.labels, blocks=blocks, **values) + "\n"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(asset),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(by_claim=_by_claim, around_quote=_around_quote)
    return environment


def _by_claim(runs: Sequence[Run]) -> Iterator[tuple[int | None, list[Run]]]:
    return ((claim, list(group)) for claim, group in groupby(runs, key=lambda run: run.claim))


def _around_quote(evidence: Evidence) -> tuple[str, str, str]:
    if not evidence.quote:
        return evidence.passage, "", ""
    before, quote, after = evidence.passage.partition(evidence.quote)
    return (before, quote, after) if quote else ("", evidence.quote, "")
