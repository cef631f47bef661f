"""What can go wrong. Every message names the cause and the next step."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from byline.article import Article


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
