"""A job's page, and what an editor does there. Each change names the version that it was made on."""

import re
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO

from flask import Blueprint, abort, redirect, request, send_file, url_for
from werkzeug import Response

from byline.article import Article, Citations, Claim
from byline.errors import BylineError, error_kind
from byline.job import CHECKS, Job, Version
from byline.jobs.editing import undo_target
from byline.jobs.lookup import trace_of, version_of
from byline.jobs.uploads import Upload, received
from byline.render import installed_formats, to_bytes
from byline.render.plain import clean_text
from byline.render.templates import values_of
from byline.render.view import view_of
from byline.serve import ordering
from byline.serve.changes import changes_between
from byline.serve.context import Refusal, field, language, page, refusal_of, services, uploads
from byline.serve.ordering import Answer
from byline.serve.source_view import source_view
from byline.writing.decisions import Point
from byline.writing.outline import Outline, as_markdown, read_outline, split_report

routes = Blueprint("review", __name__, url_prefix="/jobs/<id>")

_NAME_COOKIE, _A_YEAR = "byline-editor", 365 * 86_400
_LONGEST_FILE_NAME = 60


@routes.get("")
def show(id: str) -> Answer | str:
    jobs = services().jobs
    run = jobs.run_of(id)
    if run and not run.is_done:
        return ordering.progress_page(run)
    job = jobs.store.job(run.article.id if run and run.article else run.job_id if run else id)
    if not job:
        return ordering.unstored_page(run) if run else abort(404)
    if job.id != id:
        return redirect(url_for(".show", id=job.id))
    if run and run.error and (run.order.version or 0) == job.versions and job.status != "failed":
        typed = run.order.text if run.order.kind in ("revise", "resume") else ""
        return _job_page(job, refusal_of(run.error, typed))
    return _job_page(job)


@routes.post("/accept")
def accept(id: str) -> Answer:
    point, note, by = field("point"), field("note"), field("by")
    answer = _change(id, note, lambda seen: services().jobs.accept(id, [point], note, by, seen), _next_flag)
    if isinstance(answer, Response) and by:
        answer.set_cookie(_NAME_COOKIE, by[:100], max_age=_A_YEAR, httponly=True, samesite="Lax")
    return answer


@routes.post("/edit")
def edit(id: str) -> Answer:
    """With no text, the sentence is deleted."""
    point, text = field("point"), field("text")
    anchor = _same_place if text else _next_flag
    return _change(id, text, lambda seen: services().jobs.edit(id, {point: text}, seen), anchor)


@routes.post("/rewrite")
def rewrite(id: str) -> Answer:
    changes: dict[Point, str] = {"title": field("title"), "body": field("body")}
    typed = "\n\n".join(changes.values()).strip()
    return _change(id, typed, lambda seen: services().jobs.edit(id, changes, seen), _next_flag)


@routes.post("/restore")
def restore(id: str) -> Answer:
    number = request.form.get("number", type=int) or abort(400)
    return _change(id, "", lambda seen: services().jobs.restore(id, number, seen), _next_flag)


@routes.post("/undo")
def undo(id: str) -> Answer:
    return _change(id, "", lambda seen: services().jobs.undo(id, seen), _next_flag)


@routes.post("/fix")
def fix(id: str) -> Answer:
    return _begin(id, "", lambda seen: services().jobs.fix(id, field("point"), seen))


@routes.post("/revise")
def revise(id: str) -> Answer:
    instruction = field("instruction")
    return _begin(id, instruction, lambda seen: services().jobs.revise(id, instruction, seen))


@routes.post("/resume")
def resume(id: str) -> Answer:
    """A paused report's outline may come too, as a file or as text."""

    def begin(seen: int) -> None:
        jobs, outline = services().jobs, _outline_given()
        if outline and outline != _version(_job(id)).outline:
            jobs.change_outline(id, outline, seen)
            seen += 1
        jobs.resume(id, field("note"), seen)

    return _begin(id, f"{field('note')}\n\n{field('outline')}".strip(), begin)


@routes.get("/download")
def download(id: str) -> Response:
    article, format = _version(_job(id)).article, request.args.get("format", "md")
    if format not in installed_formats():
        abort(404)
    citations: Citations = "none" if request.args.get("clean") else "numbers"
    name = "-".join(re.findall(r"\w+", article.title))[:_LONGEST_FILE_NAME] or id
    content = BytesIO(to_bytes(article, format, citations))
    return send_file(content, as_attachment=True, download_name=f"{name}.{format}")


@routes.get("/sources/<int:number>")
def source(id: str, number: int) -> str:
    version = _version(_job(id))
    sources = dict(zip(version.numbers, version.sources, strict=True))
    if number not in sources:
        abort(404)
    name = request.args.get("point", "")
    claim = _claims_by_name(version.article).get(name)
    passage = request.args.get("passage", 0, type=int)
    evidence = claim.evidence[passage - 1] if claim and 0 < passage <= len(claim.evidence) else None
    view = view_of(version.article, "numbers", language())
    return page(
        "source.html",
        view=view,
        listing=view.known_sources[number],
        source=source_view(sources[number], claim, evidence, request.args.get("line", type=int), view.labels),
        claim=claim,
        back=url_for(".show", id=id, _anchor=f"evidence-{name}" if claim else None),
    )


@routes.get("/versions")
def versions(id: str) -> str:
    job = _job(id)
    number = request.args.get("version", job.versions, type=int)
    version, since = _version(job), request.args.get("since", number - 1, type=int)
    earlier = version_of(services().jobs.store, job, since).article if 0 < since < number else None
    view = view_of(version.article, "numbers", language())
    before = {point.decision for point in view_of(earlier, "numbers").points} if earlier else set()
    return page(
        "versions.html",
        job=job,
        view=view,
        number=number,
        since=since,
        version=version,
        is_compared=bool(earlier),
        paragraphs=changes_between(earlier or version.article, version.article),
        accepted=[point for point in view.accepted_points if point.decision not in before],
    )


def _job(id: str) -> Job:
    return services().jobs.store.job(id) or abort(404)


def _version(job: Job) -> Version:
    return version_of(services().jobs.store, job, request.args.get("version", type=int))


def _outline_given() -> Outline:
    typed = [Upload("outline.md", BytesIO(field("outline").encode()))] if field("outline") else []
    with received(uploads("outline_file")[:1] or typed) as paths:
        return read_outline(paths[0]) if paths else ()


def _job_page(job: Job, refusal: Refusal | None = None) -> str:
    jobs = services().jobs
    if job.status == "pending":
        costs = (call.usage.cost_usd or 0 for call in trace_of(jobs.store, job) if call.usage)
        return page("unfinished.html", job=job, refusal=refusal, cost=sum(costs))
    version = version_of(jobs.store, job)
    article = version.article
    if not article.body:
        return _page_without_article(job, version, refusal)
    return page(
        "review.html",
        **values_of(view_of(article, "numbers", language())),
        job=job,
        refusal=refusal,
        article=article,
        texts={name: claim.text for name, claim in _claims_by_name(article).items()},
        clean_text=clean_text(article),
        formats=installed_formats(),
        editor=request.cookies.get(_NAME_COOKIE, ""),
        is_saved=request.args.get("saved", type=int) == job.versions,
        is_check=job.scope == CHECKS,
        can_undo=_can_undo(job, version),
        can_fix=not jobs.settings_of(job).is_extractive,
        can_go_on=bool(job.instruction or version.is_cut_short),
    )


def _page_without_article(job: Job, version: Version, refusal: Refusal | None) -> str:
    """A report's outline is shown in a field, apart from its findings."""
    article = version.article
    if version.outline:
        article = replace(article, summary=split_report(article.summary)[0])
    return page(
        "paused.html" if job.status == "paused" else "no_article.html",
        **values_of(view_of(article, "numbers", language())),
        job=job,
        refusal=refusal,
        outline=as_markdown(version.outline),
        is_outside=any(error_kind(problem.kind).is_outside for problem in article.problems),
    )


def _can_undo(job: Job, version: Version) -> bool:
    """A pause is a version too, but has no article to go back to."""
    number = undo_target(version, job.versions)
    if number and job.options.get("pause"):
        return bool(version_of(services().jobs.store, job, number).article.body)
    return number > 0


def _change(
    id: str, typed: str, change: Callable[[int], Article], anchor_in: Callable[[Article], str | None]
) -> Answer:
    seen = _version_seen()
    try:
        article = change(seen)
    except BylineError as error:
        return _refused(id, error, typed)
    return redirect(url_for(".show", id=id, saved=seen + 1, _anchor=anchor_in(article)), 303)


def _begin(id: str, typed: str, begin: Callable[[int], object]) -> Answer:
    try:
        begin(_version_seen())
    except BylineError as error:
        return _refused(id, error, typed)
    return redirect(url_for(".show", id=id), 303)


def _version_seen() -> int:
    seen = request.form.get("version", type=int)
    return abort(400) if seen is None else seen


def _refused(id: str, error: BylineError, typed: str) -> tuple[str, int]:
    refusal = refusal_of(error, typed)
    return _job_page(_job(id), refusal), refusal.status


def _next_flag(article: Article) -> str | None:
    """The first open point from the one just handled, and else from the top."""
    points, handled = view_of(article, "numbers").open_points, request.form.get("point", 0, type=int)
    later = [point for point in points if point.name.isdecimal() and int(point.name) >= handled > 0]
    return next((point.anchor for point in (*later, *points)), None)


def _same_place(article: Article) -> str | None:
    """So that the editor sees the verdict on what they wrote."""
    return f"evidence-{field('point')}" if field("point") in _claims_by_name(article) else None


def _claims_by_name(article: Article) -> dict[str, Claim]:
    title = {"title": article.title_claim} if article.title_claim else {}
    return title | {str(number): claim for number, claim in enumerate(article.claims, 1)}
