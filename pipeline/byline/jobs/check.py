"""Checking a draft with no research and no repair: anyone's draft, or an editor's change to one of ours."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from os import PathLike
from pathlib import Path

from byline.article import Article, Measure
from byline.checks import Judge
from byline.control import RunControl
from byline.draft import Draft
from byline.errors import JobError, UsageError
from byline.job import Call, Version
from byline.jobs.identity import shaping_options
from byline.jobs.resources import Resources
from byline.readers.files import MOST_DRAFT_MB, has_known_ending, read_file
from byline.render.md import read_back
from byline.research.ledger import Ledger
from byline.settings import Settings
from byline.source import Source, is_web
from byline.store.journal import Journal
from byline.text.languages import language_of
from byline.threads import parallel_map
from byline.writing.brief_parser import brief_for, today_in
from byline.writing.checked import DraftChecker, with_draft
from byline.writing.limits import limits_for
from byline.writing.numbering import ledger_of, numbered, unnumbered

Given = str | PathLike[str] | Source


def import_draft(
    text: str, given: Iterable[Given], of_job: Version | None, settings: Settings, resources: Resources
) -> Version:
    """The draft with its sources read, and not yet checked. Those `of_job` come first, by its numbers."""
    draft, today = _draft_in(text), today_in(settings.timezone)
    if settings.checking == "off":
        raise UsageError("With --check off there is nothing to do. Choose rules or full.")
    theirs = (
        sorted(zip(of_job.numbers, of_job.sources, strict=True), key=lambda pair: pair[0]) if of_job else []
    )
    sources = [source for _, source in theirs]
    sources += parallel_map(lambda each: _source(each, settings, resources, today), given)
    if not sources:
        remedy = (
            f"Job {of_job.article.id} has none, so give --source" if of_job else "Give --source, or --job"
        )
        raise UsageError(f"There is no source to check against. {remedy}.")

    brief = brief_for(
        "draft", replace(settings, language=settings.language or language_of(draft.body)), today
    )
    article = Article(
        id=_id_of(text, sources, settings),
        status="unchecked",
        language=brief.language,
        model="rules",
        length=Measure(brief.length.target if settings.length else None, 0, brief.length.unit),
    )
    addresses = [*(of_job.addresses if of_job else ()), *(source.url for source in sources)]
    ledger = Ledger(sources, of_job.calculations if of_job else (), filter(None, addresses))
    version = Version(article=article, brief=brief, is_imported=True, change="check")
    return numbered(with_draft(version, draft), ledger)


def check_version(
    version: Version,
    draft: Draft,
    settings: Settings,
    resources: Resources,
    control: RunControl,
    journal: Journal,
    may_copy: bool,
) -> Version:
    """`version` with `draft`, which cites by the ledger's numbers, checked and in the place of its own."""
    assert version.brief
    brief, ledger, calls = version.brief, ledger_of(version), list[Call]()
    control, judge = control.speaking(brief.language), None
    if settings.checking == "full":
        judge, calls = _judge(version, settings, resources, control, journal)
    checker = DraftChecker(
        brief,
        judge,
        resources.checks,
        control.listener,
        language=brief.language if settings.language or not version.is_imported else None,
        may_copy=may_copy,
        is_imported=version.is_imported,
        earlier=version,
    )
    checked = checker.check(draft, ledger).into(replace(version, article=unnumbered(version)))
    if version.is_imported and (model := resources.judge(settings, brief)):
        checked = checked.with_article(model=model.name)
    return numbered(checked.with_calls(calls), ledger)


def _judge(
    version: Version, settings: Settings, resources: Resources, control: RunControl, journal: Journal
) -> tuple[Judge | None, list[Call]]:
    """With the list that its calls will be added to."""
    from byline.writing.judging import judge_on
    from byline.writing.spending import Spending

    assert version.brief
    try:
        model = resources.judge(settings, version.brief)
    except JobError as error:
        cause = str(error).partition(" To try byline")[0]
        raise JobError(f"{cause} To check with no model, add `--check rules`.", error.kind) from error
    spending = Spending(limits_for(settings, version.brief.length), journal, control, control.listener)
    return judge_on(
        model, spending.judge, resources.templates(settings, version.brief.language)
    ), spending.trace


def _id_of(text: str, sources: Iterable[Source], settings: Settings) -> str:
    parts = (text, [source.text for source in sources], sorted(shaping_options(settings).items()))
    return f"check-{hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]}"


def _draft_in(text: str) -> Draft:
    if len(text.encode(errors="replace")) > MOST_DRAFT_MB * 2**20:
        raise UsageError(f"The draft is over the limit of {MOST_DRAFT_MB} MB. Check it in parts.")
    draft = read_back(text)
    if not draft.body.strip():
        raise UsageError("The draft is empty. Give the text of an article.")
    return draft


def _source(given: Given, settings: Settings, resources: Resources, today: date) -> Source:
    """A string is the source's text, unless it is a web address alone."""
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
    from byline.web.fetch import PageError

    try:
        return replace(resources.fetcher(settings).get(given), retrieved=today)
    except PageError as error:
        raise UsageError(f"Cannot read {given}: {error}. Save the page, and give the file.") from error
