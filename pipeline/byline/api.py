"""`byline.write` and `byline.check`."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from byline.article import Article
from byline.checks import Check
from byline.config import load_settings
from byline.control import RunControl
from byline.proofreading import Given, check_draft
from byline.readers.files import read_draft
from byline.runnable import Writer
from byline.source import Source
from byline.writing.resources import Resources


def write(topic: str, **options: Any) -> Article:
    """Research `topic` and write an article. A failed job raises BylineError.

    The options are those of the command line, such as `length=800`, and those of `Writer`.
    """
    return Writer(**options).invoke(topic)


def check(
    text: str | PathLike[str],
    sources: Iterable[Given] | Given = (),
    *,
    job: str = "",
    checks: Sequence[Check] = (),
    **options: Any,
) -> Article:
    """Check a draft, sentence by sentence. `[1]` means the first source: a text, URL, Path or Source."""
    draft = read_draft(Path(text).expanduser()) if isinstance(text, PathLike) else text
    given = [sources] if isinstance(sources, str | PathLike | Source) else sources
    return check_draft(draft, given, job, load_settings(options), Resources(checks=checks), RunControl())
