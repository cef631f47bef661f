"""The article goes to standard output or a file; problems and cost go to standard error."""

import sys
from pathlib import Path

import click

from byline.article import Article
from byline.errors import UsageError
from byline.progress import bill
from byline.render import format_for, is_binary, to_bytes, write_file
from byline.render.files import refuse_unwritable
from byline.settings import Settings
from byline.text.lines import one_line, printable

EXIT_STATUS = {"ready": 0, "unchecked": 0, "failed": 1, "review": 3, "paused": 4, "skipped": 5}


def complain(message: str) -> None:
    click.echo(printable(message), err=True)


def emit(data: bytes) -> None:
    """As bytes, so that the output is UTF-8 whatever the locale."""
    if sys.stdout.isatty():
        data = printable(data.decode()).encode()
    click.echo(data, nl=not data.endswith(b"\n") and sys.stdout.isatty())


class Delivery:
    """Made before the work, so that nothing is bought that cannot be delivered."""

    def __init__(self, settings: Settings) -> None:
        self._path = Path(settings.output) if settings.output and Path(settings.output).name != "-" else None
        self._format, self._citations = format_for(self._path, settings.format), settings.citations
        if self._path:
            refuse_unwritable(self._path)
        elif is_binary(self._format) and sys.stdout.isatty():
            raise UsageError(f"A {self._format} file is not text. Add --output article.{self._format}.")

    def __call__(self, article: Article, seconds: float | None = None) -> int:
        """Gives the exit status. What is no article leaves no file, except as JSON for a program."""
        if article.status not in ("failed", "skipped") or self._format == "json":
            self._send(article)
        for problem in article.problems:
            label = "Error" if article.status == "failed" and not problem.is_advisory else problem.kind
            complain(f"{label}: {one_line(problem.message)}")
        size = f"{article.length.actual:,} {article.length.unit}, " if article.body else ""
        time = "" if seconds is None else f", {seconds:.1f} s"
        complain(f"{article.status}: {article.id}, {size}{bill(article.usage)}{time}")
        if article.status == "paused":
            complain(
                f'Go on with `byline resume {article.id}`, or add a note: `byline resume {article.id} "..."`.'
            )
        elif article.status == "skipped":
            complain("This beat has nothing new to cover.")
        return EXIT_STATUS[article.status]

    def put(self, data: bytes) -> None:
        if self._path:
            write_file(self._path, data)
            complain(f"Saved {self._path}")
        else:
            emit(data)

    def _send(self, article: Article) -> None:
        data = to_bytes(article, self._format, self._citations)
        try:
            self.put(data)
        except UsageError as error:
            stored = "" if article.id.startswith("check-") else f" `byline show {article.id}` gives it again."
            raise UsageError(f"{error}{stored}") from error
