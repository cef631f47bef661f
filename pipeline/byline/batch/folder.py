"""A batch's output: a file an article, those to review apart, a report and an index."""

import threading
import time
from collections import Counter
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from byline.article import Article, Problem
from byline.batch.files import Files
from byline.batch.plan import Plan, PlannedRow
from byline.batch.report import ReportRow, index_page, report_table
from byline.errors import UsageError
from byline.render import format_for
from byline.settings import Settings

REVIEW, REPORT, INDEX = "review", "report.csv", "index.html"


class Folder:
    """Safe to share among threads. It keeps a line of each article, and not the article."""

    def __init__(self, plan: Plan, settings: Settings) -> None:
        self._plan, self._path = plan, Path(settings.output)
        self._format = format_for(None, settings.format)
        self._files = Files(self._path, self._format, settings.citations)
        self._lines = {entry.name: ReportRow(entry) for entry in plan.entries}
        self._lock = threading.Lock()
        self._report_due = time.monotonic() + 30
        self._set_aside: list[str] = []
        self.has_news = False
        self.index = self._path / INDEX
        try:
            self._path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(
                f"Cannot make the folder {self._path}: {error.strerror}. Choose another."
            ) from error

    def file(self, entry: PlannedRow, article: Article, reused_from: datetime | None = None) -> None:
        name = f"{entry.name}.{self._format}"
        here, there = (f"{REVIEW}/{name}", name) if article.status == "review" else (name, f"{REVIEW}/{name}")
        has_file = article.status not in ("failed", "skipped")
        problems = article.problems
        if has_file:
            if aside := self._files.put(here, article):
                problems = (*problems, Problem("note", f"The file as you had edited it is now {aside}."))
            self._files.remove(there)
        self._enter(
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

    def leave(self, entry: PlannedRow, reason: str) -> None:
        """The row stays pending."""
        self._enter(ReportRow(entry, problems=(Problem("note", reason),)))

    def close(self) -> None:
        with self._lock:
            self._write_reports()

    @property
    def summary(self) -> str:
        lines = list(self._lines.values())
        counts = Counter(line.status for line in lines)
        summary = ", ".join(f"{count:,} {status}" for status, count in counts.most_common()) + "."
        if reused := sorted(line.reused_from.astimezone() for line in lines if line.reused_from):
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
        statuses = {line.status for line in self._lines.values()}
        order = (("failed", 1), ("pending", 4), ("paused", 4), ("review", 3))
        return next((code for status, code in order if status in statuses), 0)

    def _enter(self, line: ReportRow) -> None:
        with self._lock:
            self._lines[line.entry.name], self.has_news = line, True
            # So that a batch that is killed leaves a report too. A long sheet's is written less often.
            if time.monotonic() > self._report_due:
                self._report_due = time.monotonic() + max(30, len(self._lines) / 100)
                with suppress(UsageError):  # Excel may have it open. The last writing will say so.
                    self._write_reports()

    def _write_reports(self) -> None:
        lines = list(self._lines.values())
        reports = {
            INDEX: index_page(self._plan.name, lines).encode(),
            REPORT: report_table(lines, self._plan.columns),
        }
        for name, aside in self._files.put_reports(reports):
            self._set_aside.append(f"Your own {name} is now {aside}.")
