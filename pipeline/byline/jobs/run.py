"""One run of a job that this worker holds: replay the journal, go on, and store what comes of it."""

from dataclasses import replace
from datetime import UTC, date, datetime

from byline.article import Article, Measure, Problem
from byline.brief import Brief
from byline.control import RunControl
from byline.errors import BylineError, JobError
from byline.events import Event
from byline.job import Job, Version
from byline.jobs import beats
from byline.jobs.identity import stored_options
from byline.jobs.lookup import FAILURE
from byline.models import name_of
from byline.research.beat_history import BeatHistory
from byline.settings import Settings
from byline.store import LockedJob
from byline.store.journal import Journal
from byline.writing.assignment import Assignment
from byline.writing.brief_parser import amended, brief_for, today_in
from byline.writing.pipeline import write_version
from byline.writing.resources import Resources


class Attempt:
    def __init__(self, held: LockedJob, settings: Settings, kit: Resources, worker: RunControl) -> None:
        self._held, self._settings, self._kit, self._worker = held, settings, kit, worker
        self._store = kit.store(settings)

    def run(self, job: Job, today: date | None = None) -> Article:
        """Raises the JobError of a failure, with its article, once that is stored."""
        settings = self._settings
        goes_on = job.instruction or job.status == "paused"
        earlier = self._store.version(job.id, job.versions) if goes_on else None
        job, brief = replace(job, options=stored_options(settings, self._kit)), self._brief(job, earlier)
        try:
            self._kit.validate(settings, brief)  # A wrong call changes nothing in the store.
            fingerprint = self._kit.fingerprint(settings, brief.language)
            journal = self._journal(job, fingerprint)
            job = replace(
                job if earlier else replace(job, status="pending", updated=datetime.now(UTC)),
                today=job.today if len(journal) else today or today_in(settings.timezone),
                fingerprint=fingerprint,
                entries=len(journal),
                tries=job.tries + 1 if len(journal) == job.entries else 1,
            )
            self._refuse_if_stuck(job)
            self._held.save(job)
            self._worker.listener(Event("job", job.id))
            version = write_version(self._assignment(job, self._brief(job, earlier), journal, earlier))
        except JobError as error:
            version = Version(article=failed_article(job.id, brief, settings, error), brief=brief)
        if version.article.status == "failed":
            raise self._fail(job, version, is_later_version=bool(earlier) or job.status == "review")
        return self._finish(job, version)

    def _brief(self, job: Job, earlier: Version | None) -> Brief:
        if earlier and earlier.brief:
            return amended(earlier.brief, job.instruction, job.length, job.today)
        return brief_for(job.topic, self._settings, job.today)

    def _journal(self, job: Job, fingerprint: str) -> Journal:
        journal, tell = self._held.journal(), self._worker.listener
        if len(journal) and job.fingerprint != fingerprint:
            message = f"Job {job.id} was begun with other prompts or tools. Starting a new attempt."
            tell(Event("warning", message))
            self._held.clear_journal()
            return self._held.journal()
        if len(journal):
            tell(Event("note", f"Resuming job {job.id}. What it has bought is replayed."))
        return journal

    def _refuse_if_stuck(self, job: Job) -> None:
        most = self._worker.most_tries
        if most and job.tries > most:
            cause = (
                "A call may need more time or memory than the worker has. Raise them, or lower the length."
            )
            last = job.problems[0].message if job.problems and not job.versions else cause
            raise JobError(f"Gave up after {most} tries with no progress. {last}", "stuck")

    def _assignment(self, job: Job, brief: Brief, journal: Journal, earlier: Version | None) -> Assignment:
        coverage, beat = BeatHistory(), self._settings.beat
        if beat and not earlier:
            coverage = journal.once("beat", BeatHistory, lambda: beats.recall(self._store, beat))
        return Assignment(
            id=job.id,
            brief=brief,
            settings=self._settings,
            kit=self._kit,
            worker=self._worker,
            journal=journal,
            coverage=coverage,
            earlier=earlier,
            instruction=job.instruction,
        )

    def _finish(self, job: Job, version: Version) -> Article:
        """In this order, a kill at any point leaves either a finished job or a journal that finishes it."""
        article = version.article
        if self._settings.beat and article.body:
            beats.remember(self._store, self._settings.beat, version, job.today)
        self._held.keep(job.versions + 1, version)
        self._held.save(
            replace(_as_of(job, article), versions=job.versions + 1, instruction="", length="", tries=0)
        )
        if not version.is_cut_short:
            self._held.clear_journal()
        return article

    def _fail(self, job: Job, version: Version, is_later_version: bool) -> JobError:
        cause = version.article.problems[0]
        error = JobError(cause.message, cause.kind)
        error.article = version.article
        if not error.is_outside:
            # The next run must be a new attempt, not a replay of this one.
            self._held.clear_journal()
            job = replace(job, instruction="", length="", tries=0)
        if not is_later_version:  # A revision that fails leaves the article as it was.
            self._held.keep(FAILURE, version)
            job = _as_of(job, version.article)
        self._held.save(job)
        return error


def failed_article(id: str, brief: Brief, settings: Settings, error: BylineError) -> Article:
    return Article(
        id=id,
        status="failed",
        language=brief.language,
        model=name_of(settings.model),
        length=Measure(brief.length.target, 0, brief.length.unit),
        problems=(Problem(error.kind, str(error)),),
    )


def _as_of(job: Job, article: Article) -> Job:
    return replace(
        job,
        status=article.status,
        title=article.title,
        problems=article.problems,
        usage=article.usage,
        updated=datetime.now(UTC),
    )
