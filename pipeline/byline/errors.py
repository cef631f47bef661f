"""What can go wrong. Every message names the cause and the next step."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from byline.article import Article

FAILS_EVERY_JOB = ("credentials", "region", "access", "use_case", "retention", "model")


class BylineError(Exception):
    """Anything that byline refuses or fails to do.

    When a job has failed, `article` is its record: status `failed`, no body, and what it cost.
    """

    kind = "failed"
    article: Article | None = None


class UsageError(BylineError, ValueError):
    """The caller's mistake: a wrong option or input file."""

    kind = "usage"


class JobError(BylineError):
    """A job gave no article. `kind` is the cause in a word, for programs."""

    def __init__(self, message: str, kind: str = "failed") -> None:
        super().__init__(message)
        self.kind = kind

    @property
    def is_outside(self) -> bool:
        """Whether the cause lies outside the job, so that what it has bought is still good."""
        return self.kind in ("throttled", "outage", "timeout") or self.kind in FAILS_EVERY_JOB


class Halt(BaseException):
    """Stops a run and leaves its job to be resumed. No handler of errors catches it on the way out."""
