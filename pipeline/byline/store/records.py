"""What is stored, under which names, and as which bytes. docs/store.md describes the format."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from byline.job import Job, Version
from byline.store.errors import UnusableFile

T = TypeVar("T")

FORMAT_VERSION = 2
# Format 2 is format 1 with values that the first release cannot read, or would misread.
_STATUSES_SINCE_FORMAT_2 = ("approved",)
_OPTIONS_SINCE_FORMAT_2 = ("form", "outline", "house_style", "only_site", "until")

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


@dataclass(frozen=True)
class Lease:
    """`token` is new in every write: an unchanged object keeps its ETag, and would let two writers win."""

    holder: str
    token: str
    until: float


@dataclass(frozen=True)
class Record:
    """A job's only file that changes. Whatever is large is a part, which counts once it is named here."""

    job: Job | None
    versions: dict[int, str] = field(default_factory=dict)
    journal: tuple[str, ...] = ()
    lease: Lease | None = None

    @property
    def parts(self) -> set[str]:
        return {*self.versions.values(), *self.journal}

    @property
    def is_empty(self) -> bool:
        return self.job is None and not self.parts


@dataclass(frozen=True)
class JournalEntry:
    key: str
    value: Any


def record_name(id: str) -> str:
    return f"jobs/{id}.json"


def part_name(id: str, part: str = "") -> str:
    return f"parts/{id}/{part}"


def encode(stored: object) -> bytes:
    fields = {"format_version": _format_of(stored), **_adapter(type(stored)).dump_python(stored, mode="json")}
    # Half a surrogate pair, which pages and file names can hold, becomes its JSON escape.
    return json.dumps(fields, ensure_ascii=False).encode(errors="backslashreplace")


def _format_of(stored: object) -> int:
    """The oldest that will do, so that an older byline on the same store reads all that it can."""
    match stored:
        case Record(job=Job(options=options)) if not options.keys().isdisjoint(_OPTIONS_SINCE_FORMAT_2):
            return 2
        case Version(outline=(_, *_)) | Record(job=Job(form="report")):
            return 2
        case Record(job=about) | Version(article=about):
            return 2 if about and about.status in _STATUSES_SINCE_FORMAT_2 else 1
    return 2 if getattr(stored, "status", None) in _STATUSES_SINCE_FORMAT_2 else 1


def decode(kind: type[T], data: bytes, where: str) -> T:
    try:
        fields = json.loads(data)
        if fields["format_version"] > FORMAT_VERSION:
            raise UnusableFile(
                f"{where} was written by a newer byline (format {fields['format_version']}; this one reads "
                f"up to {FORMAT_VERSION}), and is left as it is. Upgrade byline to open it."
            )
        stored: T = _adapter(kind).validate_python(fields)
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise UnusableFile(
            f"{where} is damaged, and is left as it is. Restore it from a backup, or remove it and "
            "delete its job."
        ) from error
    return stored


def decode_record(data: bytes | None, where: str) -> Record:
    return Record(None) if data is None else decode(Record, data, where)
