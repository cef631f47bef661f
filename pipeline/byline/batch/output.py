"""A batch's folder: a file for each article, those to review apart, a report and an index."""

import hashlib
import itertools
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from byline.article import Article, Citations, Problem
from byline.batch.plan import Plan, PlannedRow
from byline.batch.report import ReportRow, index_page, report_table
from byline.errors import UsageError
from byline.render import format_for, to_bytes, write_file
from byline.settings import Settings

REVIEW, REPORT, INDEX = "review", "report.csv", "index.html"
_LOG = ".written"  # A line for each write: digests of the article and of the file, and the file's name.


class Folder:
    """Safe to share among threads. It keeps a report row for each article, and not the article."""

    def __init__(self, plan: Plan, settings: Settings) -> None:
        self._plan, self._path = plan, Path(settings.output)
        self._format = format_for(None, settings.format)
        self._files = _Files(self._path, self._format, settings.citations)
        self._rows = {entry.name: ReportRow(entry) for entry in plan.entries}
        self._lock = threading.Lock()
        self._report_due = time.monotonic() + 30
        self._set_aside: list[str] = []
        self.has_changed = False
        self.index = self._path / INDEX
        try:
            self._path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(
                f"Cannot make the folder {self._path}: {error.strerror}. Choose another."
            ) from error

    def add(self, entry: PlannedRow, article: Article, reused_from: datetime | None = None) -> None:
        name = f"{entry.name}.{self._format}"
        here, there = (f"{REVIEW}/{name}", name) if article.status == "review" else (name, f"{REVIEW}/{name}")
        has_file = article.status not in ("failed", "skipped")
        problems = article.problems
        if has_file:
            if aside := self._files.put(here, article):
                problems = (*problems, Problem("note", f"The file as you had edited it is now {aside}."))
            self._files.remove(there)
        self._record(
            ReportRow(
                entry,
                article.status,
                article.id,
                article.title,
                here if has_file else "",
                article.length.actual,
                problems,
                article.usage,
                reused_from,
            )
        )

    def leave_pending(self, entry: PlannedRow, reason: str) -> None:
        self._record(ReportRow(entry, problems=(Problem("note", reason),)))

    def close(self) -> None:
        with self._lock:
            self._write_reports()

    @property
    def summary(self) -> str:
        rows = list(self._rows.values())
        counts = Counter(row.status for row in rows)
        summary = ", ".join(f"{count:,} {status}" for status, count in counts.most_common()) + "."
        if reused := sorted(row.reused_from.astimezone() for row in rows if row.reused_from):
            when = " to ".join(
                dict.fromkeys(f"{moment:%Y-%m-%d %H:%M}" for moment in (reused[0], reused[-1]))
            )
            summary += (
                f" Reused {len(reused):,} written earlier ({when}), which report.csv marks;"
                " --fresh or another --name writes them anew."
            )
        return " ".join([summary, *self._set_aside])

    @property
    def exit_status(self) -> int:
        statuses = {row.status for row in self._rows.values()}
        order = (("failed", 1), ("pending", 4), ("paused", 4), ("review", 3))
        return next((code for status, code in order if status in statuses), 0)

    def _record(self, row: ReportRow) -> None:
        with self._lock:
            self._rows[row.entry.name], self.has_changed = row, True
            # So that a batch that is killed leaves a report too. A long sheet's is written less often.
            if time.monotonic() > self._report_due:
                self._report_due = time.monotonic() + max(30, len(self._rows) / 100)
                with suppress(UsageError):  # Excel may have it open. The last writing will say so.
                    self._write_reports()

    def _write_reports(self) -> None:
        rows = list(self._rows.values())
        reports = {
            INDEX: index_page(self._plan.name, rows).encode(),
            REPORT: report_table(rows, self._plan.columns),
        }
        for name, aside in self._files.put_reports(reports):
            self._set_aside.append(f"Your own {name} is now {aside}.")


class _Files:
    """Writes into the folder. A file that an editor has changed is set aside, never replaced."""

    def __init__(self, folder: Path, format: str, citations: Citations) -> None:
        self._folder, self._format, self._citations = folder, format, citations
        self._lock = threading.Lock()
        self._written = self._read_log()

    def put(self, name: str, article: Article) -> str | None:
        """Gives the name under which an edited file was set aside, if one had to be."""
        path, article_digest = (
            self._folder / name,
            _digest(to_bytes(article, "json") + self._citations.encode()),
        )
        if path.is_file() and self._written.get(name, ("", ""))[0] == article_digest:
            return None
        return self._write(name, to_bytes(article, self._format, self._citations), article_digest)

    def put_reports(self, reports: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
        """Writes as it goes, and yields the old and new name of each file that it had to set aside."""
        self._written = self._read_log()  # This run has written them before, or another beside it has.
        for name, data in reports.items():
            if aside := self._write(name, data, "report"):
                yield name, aside

    def remove(self, name: str) -> None:
        with suppress(OSError):
            if self._is_untouched(name):
                (self._folder / name).unlink()

    def _write(self, name: str, data: bytes, article_digest: str) -> str | None:
        path, aside = self._folder / name, None
        try:
            if path.is_file() and not self._is_untouched(name) and path.read_bytes() != data:
                names = (path.with_stem(f"{path.stem}.edited-{number}") for number in itertools.count(1))
                aside = path.rename(next(each for each in names if not each.exists())).name
            write_file(path, data)
            with self._lock, (self._folder / _LOG).open("a", encoding="utf-8") as log:
                print(article_digest, _digest(data), name, file=log)
        except OSError as error:
            raise UsageError(f"Cannot write {path}: {error.strerror}. Fix that, and run again.") from error
        return aside

    def _read_log(self) -> dict[str, tuple[str, str]]:
        try:
            log = (self._folder / _LOG).read_text("utf-8", "replace")
        except OSError:
            return {}
        return {line[2]: (line[0], line[1]) for line in map(str.split, log.splitlines()) if len(line) == 3}

    def _is_untouched(self, name: str) -> bool:
        return name in self._written and self._written[name][1] == _digest((self._folder / name).read_bytes())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
