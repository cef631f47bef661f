"""Finds the table in a sheet's file: its header, and the rows below."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from byline.batch.headers import field_of, header_among, likeness
from byline.batch.sheet_files import MOST_MB, Grid, SheetRow, decoded, json_lines, listed, separated
from byline.errors import UsageError

_MOST_ROWS = 100_000
_HEADER_WITHIN = 30  # Rows that hold anything.
_ENDINGS = (".csv", ".tsv", ".xlsx", ".xlsm", ".jsonl", ".ndjson", ".txt")
_TOTALS = ("total", "grand total", "合計", "総計", "計")


@dataclass(frozen=True)
class Table:
    header: SheetRow
    lines: tuple[SheetRow, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Candidate:
    name: str
    header: SheetRow
    above: list[SheetRow]
    below: Iterator[SheetRow]


def read_table(path: Path) -> Table:
    candidates = _candidates(_content(path), path.suffix.lower())
    if not candidates:
        raise UsageError(
            "It has no topic column. Head one `topic` or `テーマ`, or save a plain list of topics as .txt."
        )
    best = max(candidates, key=lambda each: likeness(each.header))
    lines = list(islice(best.below, _MOST_ROWS + 1))
    if len(lines) > _MOST_ROWS:
        raise UsageError(f"It is over the limit of {_MOST_ROWS:,} rows. Split it.")
    notes = [
        f"Only the worksheet {best.name!r} is read. To write {other.name!r}, save it as a file of its own."
        for other in candidates
        if other.name != best.name
    ]
    notes += [f"Row {line.number} is above the header, and is left out." for line in best.above]
    topics = [at for at, text in best.header.cells.items() if field_of(text) == "topic"]
    kept = []
    for line in lines:
        topic = line.cells.get(topics[0], "")
        if best.header.number and field_of(topic) == "topic":
            notes.append(f"Row {line.number} repeats the header, and is left out.")
        elif line is lines[-1] and len(line.cells) > 1 and _is_total(line):
            notes.append(f"Row {line.number} is a total, and is left out.")
        else:
            kept.append(line)
    return Table(best.header, tuple(kept), tuple(notes))


def _content(path: Path) -> bytes:
    if path.suffix.lower() not in _ENDINGS:
        raise UsageError(f"Its name ends in none of {', '.join(_ENDINGS)}. Save it as one of these.")
    try:
        if path.stat().st_size > MOST_MB * 2**20:
            raise UsageError(f"It is over the limit of {MOST_MB} MB. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"{error.strerror}. Check the path, and that you may read it.") from error


def _candidates(content: bytes, ending: str) -> list[_Candidate]:
    if ending in (".xlsx", ".xlsm"):
        from byline.batch.xlsx import worksheets

        return _headed(*worksheets(content))
    text = decoded(content)
    if ending in (".jsonl", ".ndjson"):
        return [_without_title(json_lines(text))]
    if ending == ".txt":
        # Excel gives this ending to a table with tabs.
        tables = _headed(Grid(separated(text, "\t")))
        tables = [each for each in tables if len(each.header.cells) > 1 or not each.above]
        return tables or [_without_title(listed(text))]
    # The tab is first, and wins a tie: in a single column, commas are part of the topic.
    return _headed(*(Grid(separated(text, separator)) for separator in "\t;,|"))


def _headed(*grids: Grid) -> list[_Candidate]:
    candidates = []
    for grid in grids:
        lines = filter(_holds_anything, grid.lines)
        first = list(islice(lines, _HEADER_WITHIN))
        if header := header_among(first):
            at = first.index(header)
            candidates.append(_Candidate(grid.name, header, first[:at], chain(first[at + 1 :], lines)))
    return candidates


def _without_title(lines: Iterator[SheetRow]) -> _Candidate:
    return _Candidate("", next(lines), [], filter(_holds_anything, lines))


def _holds_anything(line: SheetRow) -> bool:
    return bool(line.cells or line.fault)


def _is_total(line: SheetRow) -> bool:
    label, *figures = line.cells.values()
    return label.lower() in _TOTALS and all(figure[0].isdigit() for figure in figures)
