"""The app's list at 20,000 jobs, beside `byline list`, and the requests that it makes to S3 on moto.

python benchmarks/listing.py [ANOTHER_BYLINE_COMMAND]
"""

import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import boto3
from botocore.handlers import BUILTIN_HANDLERS
from moto import mock_aws

from byline.article import Problem, Usage
from byline.job import Job
from byline.jobs.hosted import HostedJobs
from byline.serve.app import create_app
from byline.store.records import Record, encode, record_name

ON_DISK, ON_S3 = 20_000, 2_500


def records(count: int, versions: int = 1) -> Iterator[tuple[str, bytes]]:
    doubt = Problem("unsupported", "The boat seats 240 passengers [2]. Source 2 gives 140, not 240.")
    for number in range(count):
        day = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=number)
        job = Job(
            id=f"{number:012x}",
            topic=f"The harbour's trade in week {number}",
            options={"length": "800w", "beat": f"beat {number % 7}"},
            scope=f"batch/week-{number // 1000}",
            created=day,
            updated=day,
            today=day.date(),
            status="ready" if number % 5 else "review",
            title=f"Trade through the harbour rises in week {number}",
            problems=() if number % 5 else (doubt, doubt),
            usage=Usage(4, 9000, 900, 4000, 2000, 0.05),
            versions=versions,
        )
        yield record_name(job.id), encode(Record(job, {1: "version-1-0123456789abcdef.json"}))


def start_app(store: str) -> Callable[[str], None]:
    """Gives a function that asks for a page."""
    client = create_app(HostedJobs({"store": store}, "app"), "token", 80).test_client()

    def get(address: str) -> None:
        response = client.get(address, headers={"Authorization": "token"})
        assert "Trade through the harbour" in response.text

    return get


def visits(store: str, write: Callable[[str, bytes], object]) -> Iterator[tuple[str, Callable[[], None]]]:
    get = start_app(store)
    yield "the first page ever", lambda: get("/")
    yield "another page", lambda: get("/?page=2")
    yield "a search", lambda: get("/?q=week+19&status=review")
    for record in records(10, versions=2):
        write(*record)
    yield "a page after ten jobs have changed", lambda: get("/")
    get = start_app(store)
    yield "the first page after a restart", lambda: get("/")


def cpu_seconds(work: Callable[[], object]) -> float:
    """It waits for threads that are still reading after a page has been given."""
    before = time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    work()
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join()
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def on_disk(store: Path) -> None:
    def write(name: str, record: bytes) -> None:
        (store / name).write_bytes(record)

    (store / "jobs").mkdir(parents=True)
    for record in records(ON_DISK):
        write(*record)
    print(f"{ON_DISK:,} jobs on disk, in CPU time")
    for name, visit in visits(str(store), write):
        print(f"{cpu_seconds(visit):6.2f} s  {name}")
    for command in ([sys.executable, "-m", "byline"], *([other] for other in sys.argv[1:])):
        run = partial(subprocess.run, [*command, "list", "--store", store], check=True, capture_output=True)
        print(f"{cpu_seconds(run):6.2f} s  {' '.join(command)} list")


def on_s3() -> None:
    requests: Counter[str] = Counter()

    def count(model: Any, **_: Any) -> None:
        requests[model.name] += 1

    BUILTIN_HANDLERS.append(("before-call.s3", count))
    s3 = boto3.client("s3")
    s3.create_bucket(Bucket="newsroom")

    def write(name: str, record: bytes) -> None:
        s3.put_object(Bucket="newsroom", Key=name, Body=record)

    for record in records(ON_S3):
        write(*record)
    print(f"{ON_S3:,} jobs on S3, in requests")
    for name, visit in visits("s3://newsroom", write):
        requests.clear()
        cpu_seconds(visit)
        print(f"{requests['ListObjectsV2']:3} LIST {requests['GetObject']:5} GET  {name}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_CACHE_HOME=folder, AWS_DEFAULT_REGION="us-east-1")
        on_disk(Path(folder, "store"))
        with mock_aws():
            on_s3()


if __name__ == "__main__":
    main()
