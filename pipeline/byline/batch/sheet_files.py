"""A sheet's file, as rows of text. What the rows mean is not known here."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

from charset_normalizer import from_bytes

from byline.errors import UsageError

MOST_MB = 100

# Among all encodings, a few short cells can pass for Korean or Cyrillic.
_ENCODINGS = ["utf_8", "utf_16", "cp932", "cp1252"]
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_LINE_END = re.compile(r"\r\n?|\v")
_SEPARATOR_LINE = re.compile(r'\A"?sep=."?\n')  # Excel obeys it, and gives it no row.
_FENCE = re.compile(r"\A```\w*$|^```\s*\Z", re.MULTILINE)  # Around a list pasted from a chat.
_BULLET = re.compile(r"^\s*(?:[-*]\s|[•・])")


@dataclass(frozen=True)
class SheetRow:
    """A row by the number that its author sees. `cells` holds those with text, by position.

    `width` counts the empty ones too, in a file where a stray separator can shift them.
    """

    number: int
    cells: dict[int, str]
    width: int = 0
    fault: str = ""


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a worksheet, which has a name, or its text split at one separator."""

    lines: Iterator[SheetRow]
    name: str = ""


def line_of(number: int, cells: Iterable[tuple[int, str]], width: int = 0) -> SheetRow:
    tidied = ((position, _tidy(text)) for position, text in cells if text)
    return SheetRow(number, {position: text for position, text in tidied if text}, width)


def decoded(content: bytes) -> str:
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=10)
    # UTF-8 is never valid by chance, but the ranking would read "El Niño" in it as cp932.
    match = next((each for each in matches if "utf_8" in each.could_be_from_charset), matches.best())
    if match is None or "\0" in str(match):
        raise UsageError("It is not text in UTF-8, UTF-16, cp932 or cp1252. Save it as CSV UTF-8.")
    return _FENCE.sub("", _LINE_END.sub("\n", str(match)))


def separated(text: str, separator: str) -> Iterator[SheetRow]:
    # Strict, or a quotation mark left open would make one cell of all the rows below it.
    source = io.StringIO(_SEPARATOR_LINE.sub("", text))
    records = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    for number in count(1):
        try:
            record = next(records)
        except StopIteration:
            return
        except csv.Error as error:
            cure = 'Put the whole cell in quotation marks, and write each one inside it as "".'
            yield SheetRow(number, {}, fault=f"A cell is wrongly quoted, or too long ({error}). {cure}")
            continue
        yield line_of(number, enumerate(record), len(record))


def listed(text: str) -> Iterator[SheetRow]:
    yield SheetRow(0, {0: "topic"})
    for number, topic in enumerate(text.split("\n"), 1):
        yield line_of(number, [(0, _BULLET.sub("", topic))])


def json_lines(text: str) -> Iterator[SheetRow]:
    """The header is a row 0, which gains a cell whenever a line brings a new key."""
    header = SheetRow(0, {0: "topic"})
    positions = {"topic": 0}
    yield header
    for number, typed in enumerate(text.split("\n"), 1):
        try:
            record = json.loads(typed.strip().lstrip("\ufeff").removesuffix(",") or "{}")
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            yield SheetRow(
                number, {}, fault='Not a JSON object. Write each like {"topic": "..."}, on one line.'
            )
            continue
        for key in record:
            header.cells[positions.setdefault(key, len(positions))] = _tidy(key)
        yield line_of(number, ((positions[key], _json_text(value)) for key, value in record.items()))


def _json_text(value: object) -> str:
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return "\n".join(value)
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def _tidy(text: str) -> str:
    text = _UNSEEN.sub("", _LINE_END.sub("\n", text)).replace("\xa0", " ")
    # A Mac may store が as two characters.
    return unicodedata.normalize("NFC", text).strip()
