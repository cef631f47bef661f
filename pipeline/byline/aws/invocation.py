"""One invocation's work on an article: until it is done, or the time is nearly up."""

import time
import traceback
from datetime import date
from functools import partial

from byline.article import Article, Problem, Usage
from byline.aws.logs import log, log_progress, log_purchase
from byline.aws.messages import BriefMessage
from byline.aws.runs import JobResult
from byline.aws.search_key import fetch_search_key
from byline.config import load_settings
from byline.control import RunControl
from byline.errors import BylineError, Halt, UsageError
from byline.jobs.identity import job_id
from byline.jobs.service import Jobs, Result
from byline.render import to_bytes
from byline.store import Busy, StoreError
from byline.writing.resources import Resources

MOST_TRIES = 3
_PUBLISHED = ("json", "md", "html")  # The last is the one linked to, and shows that all are there.


class Invocation:
    """`seconds` are those that the invocation has left. `pause` is how long a waiting job should wait."""

    def __init__(self, seconds: float | None) -> None:
        self.settings = load_settings({})
        if not self.settings.store:
            raise UsageError("Set BYLINE_STORE to s3://bucket/prefix. Lambda keeps no files of its own.")
        # A new kit each time: a warm function would otherwise read this morning's pages from its memory.
        self._kit = Resources()
        self.store = self._kit.store(self.settings)
        # A stalled call is dropped a little early, which leaves time to let go of the job.
        self._deadline = None if seconds is None else time.time() + seconds - min(10, seconds / 10)
        self._reserve = max(2, (seconds or 0) / 4)
        self.pause = max(1, round((seconds or 0) / 30))

    def job_id(self, order: BriefMessage, scope: str) -> str:
        return job_id(order.topic, order.settings(), self._kit, scope)

    def write(self, order: BriefMessage, scope: str, today: date | None = None) -> JobResult:
        """Raises only a StoreError, after which nothing could be recorded."""
        id, settings = self.job_id(order, scope), order.settings()
        try:
            result = Jobs(self._kit).finished(order.topic, settings, scope)
            if not result:
                fetch_search_key()
                result = Jobs(self._kit, self._worker(id)).run(order.topic, settings, scope, today)
        except Halt:
            return JobResult(id=id, status="continue")
        except Busy:
            return JobResult(id=id, status="busy")
        except StoreError:
            raise
        except BylineError as error:
            return failure(id, error.kind, str(error), error.article)
        except Exception as error:
            log("error", job=id, trace=traceback.format_exc())
            return failure(id, "bug", f"byline met a fault of its own, {error!r}. Please report it.")
        return self._published(result)

    def _worker(self, id: str) -> RunControl:
        last = self.store.job(id)
        return RunControl(
            listener=partial(log_progress, id),
            spent=partial(log_purchase, id),
            deadline=self._deadline,
            reserve=self._reserve,
            # This ends a job that dies in silence. One whose cause is known may have been mended since.
            most_tries=None if last and last.status == "failed" else MOST_TRIES,
        )

    def _published(self, result: Result) -> JobResult:
        article, file = result.article, ""
        if article.body and (job := self.store.job(article.id)):
            stem = f"articles/{job.today}/{'review/' * (article.status == 'review')}{article.id}"
            file = f"{stem}.{_PUBLISHED[-1]}"
            # A worker may have been killed between finishing and publishing.
            if not (result.reused_from and self.store.read(file)):
                for format in _PUBLISHED:
                    self.store.write(f"{stem}.{format}", to_bytes(article, format))
        return JobResult(
            id=article.id,
            status=article.status,
            title=article.title,
            file=file,
            problems=article.problems,
            usage=article.usage,
            reused_from=result.reused_from,
        )


def failure(id: str, kind: str, message: str, article: Article | None = None) -> JobResult:
    usage = article.usage if article else Usage()
    return JobResult(id=id, status="failed", problems=(Problem(kind, message),), usage=usage)
