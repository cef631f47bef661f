"""A run is one sending of briefs, by a schedule or a batch. These are its records, and where they lie."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import TypeVar

from byline.article import Problem, Usage
from byline.aws.messages import BriefMessage, digest
from byline.store import Store
from byline.store.records import decode

T = TypeVar("T")

AT_ONCE = 32  # Requests to S3.


@dataclass(frozen=True, kw_only=True)
class JobResult:
    """What came of a brief. `status` is an article's, or `continue` or `busy`. `file` is in the store."""

    id: str
    status: str
    topic: str = ""
    title: str = ""
    file: str = ""
    problems: tuple[Problem, ...] = ()
    usage: Usage = field(default_factory=Usage)
    reused_from: datetime | None = None

    @property
    def cause(self) -> str:
        """The kind of its failure, if it is one."""
        return self.problems[0].kind if self.status == "failed" else ""


@dataclass(frozen=True)
class Place:
    """The names of a run's files in the store."""

    scope: str
    run: str

    @property
    def folder(self) -> str:
        return f"{runs_of(self.scope)}{self.run}/"

    @property
    def briefs(self) -> str:
        return f"{self.folder}briefs.json"

    @property
    def outcomes(self) -> str:
        return f"{self.folder}outcomes/"

    @property
    def report(self) -> str:
        return f"{self.folder}report.json"

    def outcome(self, key: str) -> str:
        return f"{self.outcomes}{key}.json"


@dataclass(frozen=True)
class BatchRun(Place):
    """`today` is that of a schedule's time. A batch may take days, so each of its jobs has its own."""

    started: datetime
    today: date | None = None


@dataclass(frozen=True, kw_only=True)
class BatchState:
    """How far an execution has come. The state machine carries it from step to step.

    The rows from `settled` to `sent` are out in the wave whose file is `wave`.
    """

    run: BatchRun
    execution: str
    rows: int
    concurrency: int
    budget: float | None
    waves: int = 0
    wave: str = ""
    settled: int = 0
    sent: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    spent: float = 0
    dearest: float | None = None
    stopped: str = ""
    error: dict[str, str | None] | None = None  # That of a wave which Step Functions could not run.


def batch_scope(name: str) -> str:
    """As a local batch's, so that one whose store is the stack's bucket shares its jobs."""
    return f"batch/{name}"


def runs_of(scope: str) -> str:
    return f"runs/{digest(scope)}/"


def load(store: Store, kind: type[T], name: str) -> T | None:
    data = store.read(name)
    return None if data is None else decode(kind, data, f"{store.location}/{name}")


def save_orders(store: Store, name: str, orders: Iterable[BriefMessage]) -> None:
    """As a JSON array, which a Distributed Map reads."""
    store.write(name, json.dumps([order.fields for order in orders]).encode())
