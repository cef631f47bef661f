"""Checking anyone's draft, with no research and no job."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from byline.article import Article, Measure
from byline.checks import Checker
from byline.config import load_settings
from byline.control import RunControl
from byline.draft import Calculation, Draft
from byline.errors import JobError, UsageError
from byline.events import Event
from byline.jobs.lookup import find_job, version_of
from byline.readers.files import MOST_DRAFT_MB, has_known_ending, read_file
from byline.render.md import read_back
from byline.settings import Settings
from byline.source import Source, is_web
from byline.store.journal import Journal
from byline.text.citations import cited
from byline.text.languages import language_of
from byline.text.lengths import measure
from byline.threads import parallel_map
from byline.web.fetch import PageError
from byline.writing.brief_parser import brief_for, today_in
from byline.writing.checked import CheckedDraft
from byline.writing.judging import judge_on
from byline.writing.limits import Budget
from byline.writing.resources import Resources
from byline.writing.version import references

Given = str | PathLike[str] | Source

_MODELS = ("model", "judge_model", "fallback_model", "price")


def check_draft(
    text: str, given: Iterable[Given], job: str, settings: Settings, kit: Resources, worker: RunControl
) -> Article:
    """`[1]` is the first source, or with a `job`, the first of its latest version."""
    draft = _draft_in(text)
    if settings.checking == "off":
        raise UsageError("With --check off there is nothing to do. Choose rules or full.")
    settings = _with_models_of(job, settings, kit) if job else settings
    sources, calculations, addresses = _of_job(job, settings, kit) if job else ({}, (), ())
    added = parallel_map(lambda each: _source(each, settings, kit), given)
    sources |= dict(enumerate(added, len(sources) + 1))
    if not sources:
        cure = f"Job {job} has none, so give --source" if job else "Give --source, or --job"
        raise UsageError(f"There is no source to check against. {cure}.")

    language = settings.language or language_of(draft.body)
    brief = brief_for("draft", replace(settings, language=language), today_in(settings.timezone))
    budget = Budget(settings, brief.length, Journal(), worker, worker.listener)
    try:
        model = kit.judge(settings, brief)
    except JobError as error:
        cause = str(error).partition(" To try byline")[0]
        raise JobError(f"{cause} To check with no model, add `--check rules`.", error.kind) from error
    checker = Checker(
        judge=judge_on(model, budget.judge_meter, kit.templates(settings, brief.language)),
        length=brief.length if settings.length else None,
        language=brief.language if settings.language else None,
        may_copy=bool(job) and settings.is_extractive,
        today=brief.today,
        own_checks=kit.checks,
        unmarked_cites_all=True,
    )
    worker.listener(Event("check"))
    urls = {*addresses, *(source.url for source in sources.values())}
    proof = CheckedDraft(draft, checker.check(draft, sources, calculations, urls))
    unit = brief.length.unit
    return Article(
        id=f"check-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:12]}",
        status=proof.status,
        title=draft.title,
        body=draft.body,
        language=brief.language,
        model=model.name if model else "rules",
        length=Measure(brief.length.target if settings.length else None, measure(draft.body, unit), unit),
        sources=references(
            sources, {number: number for number in sources}, cited(draft.body) or list(sources)
        ),
        claims=proof.report.claims,
        problems=tuple(proof.problems),
        usage=budget.meter.usage,
    )


def _draft_in(text: str) -> Draft:
    if len(text.encode(errors="replace")) > MOST_DRAFT_MB * 2**20:
        raise UsageError(f"The draft is over the limit of {MOST_DRAFT_MB} MB. Check it in parts.")
    draft = read_back(text)
    if not draft.body.strip():
        raise UsageError("The draft is empty. Give the text of an article.")
    return draft


def _of_job(
    id: str, settings: Settings, kit: Resources
) -> tuple[dict[int, Source], Sequence[Calculation], Sequence[str]]:
    store = kit.store(settings)
    version = version_of(store, find_job(store, id))
    by_number: Mapping[int, Source] = dict(zip(version.numbers, version.sources, strict=True))
    return dict(sorted(by_number.items())), version.calculations, version.addresses


def _with_models_of(id: str, settings: Settings, kit: Resources) -> Settings:
    """So that the job's sources go to no Region that its writer did not choose."""
    options = find_job(kit.store(settings), id).options
    return load_settings({name: options.get(name) for name in _MODELS} | settings.given)


def _source(given: Given, settings: Settings, kit: Resources) -> Source:
    """A string is the source's text, unless it is a web address alone."""
    today = today_in(settings.timezone)
    if isinstance(given, Source):
        return given
    if isinstance(given, PathLike):
        return replace(read_file(Path(given).expanduser()), retrieved=today)
    if not isinstance(given, str):
        raise UsageError(
            f"A source cannot be a {type(given).__name__}. Give text, a URL, a Path or a Source."
        )
    if has_known_ending(Path(given)) and os.path.isfile(given):  # noqa: PTH113 (Path raises on long text.)
        raise UsageError(f"A string is a source's own text. To read the file, give Path({given!r}).")
    if not (is_web(given) and len(given.split()) == 1):
        return Source(given)
    try:
        return replace(kit.fetcher(settings).get(given), retrieved=today)
    except PageError as error:
        raise UsageError(f"Cannot read {given}: {error}. Save the page, and give the file.") from error
