"""`byline.write` and `byline.check`."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from byline.article import Article
from byline.checks import Check
from byline.config import load_settings
from byline.jobs.check import Given
from byline.jobs.resources import Resources
from byline.jobs.service import Jobs
from byline.readers.files import read_draft
from byline.source import Source


def write(topic: str, **options: Any) -> Article:
    """Research `topic` and write an article. A failed job raises BylineError.

    The options are those of the command line, such as `length=800`, and those of `Writer`.
    """
    from byline.runnable import Writer  # It brings LangChain, which a check by rules does not need.

    return Writer(**options).invoke(topic)


def check(
    text: str | PathLike[str],
    sources: Iterable[Given] | Given = (),
    *,
    job: str = "",
    checks: Sequence[Check] = (),
    **options: Any,
) -> Article:
    """Check a draft, sentence by sentence. `[1]` means the first source: a text, URL, Path or Source.

    With no source, the links that the draft cites are read. The result is stored only if a `store` is given.
    """
    given = [sources] if isinstance(sources, str | PathLike | Source) else list(sources)
    draft = read_draft(Path(text).expanduser(), not (given or job)) if isinstance(text, PathLike) else text
    jobs = Jobs(Resources(checks=checks))
    return jobs.check(draft, given, load_settings(options), job, is_stored=bool(options.get("store")))
