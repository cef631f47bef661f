"""report.csv and index.html."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from importlib.resources import files

from jinja2 import Environment

from byline.article import Problem, Usage
from byline.batch.plan import PlannedRow
from byline.progress import dollars
from byline.text.lines import printable

_URGENCY = ("review", "failed", "paused", "pending", "ready", "unchecked", "skipped")
_COLUMNS = (
    *("row", "id", "topic", "status", "title", "file", "language", "length", "unit", "problems"),
    *("cost_usd", "model_calls", "job", "reused_from", "repeated_in"),
)
_LONGEST_CELL = 32_000  # Excel breaks the row past 32,767.


@dataclass(frozen=True)
class ReportRow:
    entry: PlannedRow
    status: str = "pending"
    job: str = ""
    title: str = ""
    file: str = ""
    length: int = 0
    problems: tuple[Problem, ...] = ()
    usage: Usage = field(default_factory=Usage)
    reused_from: datetime | None = None


def report_table(lines: Sequence[ReportRow], columns: Sequence[str]) -> bytes:
    """With a byte order mark, without which Excel in Japan reads it as Shift_JIS."""
    table = io.StringIO()
    # Quoted throughout, so that a semicolon starts no new cell where Excel splits on those.
    writer = csv.writer(table, quoting=csv.QUOTE_ALL)
    own = [f"{name} (sheet)" if name.lower() in _COLUMNS else name for name in columns]
    writer.writerow(map(_inert, [*_COLUMNS, *own]))
    writer.writerows(map(_inert, [*_cells(line), *map(line.entry.row.extras.get, columns)]) for line in lines)
    return table.getvalue().encode("utf-8-sig", "replace")


def index_page(name: str, lines: Sequence[ReportRow]) -> str:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    page = environment.from_string(files(__package__).joinpath("index.html").read_text("utf-8"))
    ordered = sorted(lines, key=lambda line: _URGENCY.index(line.status))
    return page.render(
        name=printable(name).encode(errors="replace").decode(),
        lines=ordered,
        counts=Counter(line.status for line in ordered),
        total=sum((line.usage for line in lines), Usage()),
        dollars=dollars,
    )


def _cells(line: ReportRow) -> list[object]:
    row, brief, cost = line.entry.row, line.entry.brief, line.usage.cost_usd
    return [
        *(row.number, row.id, row.topic, line.status, line.title, line.file, brief.language),
        *((line.length, brief.length.unit) if line.length else ("", "")),
        "\n".join(f"{problem.kind}: {problem.message}" for problem in line.problems),
        *("" if cost is None else f"{cost:.6f}", line.usage.model_calls, line.job),
        line.reused_from and f"{line.reused_from.astimezone():%Y-%m-%d %H:%M}",
        " ".join(map(str, row.repeats)),
    ]


def _inert(value: object) -> str:
    """Excel in Japan takes a full-width ＝ for a formula too."""
    text = printable("" if value is None else str(value))[:_LONGEST_CELL]
    first = unicodedata.normalize("NFKC", text.lstrip()[:1])
    return f"'{text}" if first in ("=", "+", "-", "@") or text.startswith(("\t", "\n")) else text
