import json
import time
from dataclasses import replace
from pathlib import Path

import pytest

from byline.store import Busy, Store, StoreError, open_store
from byline.store.s3 import Bucket


def lease(s3):
    return json.load(s3.client.get_object(Bucket=s3.bucket, Key="news/jobs/tides.json")["Body"])["lease"]


def test_a_deadline_ends_the_lease_with_no_heartbeat(s3):
    deadline = time.time() + 900
    with Store(Bucket(s3.bucket, "news", lease_seconds=0.03)).hold("tides", until=deadline):
        taken = lease(s3)
        time.sleep(0.1)
        assert lease(s3) == taken
    assert taken["until"] == deadline + 30


def test_without_a_deadline_the_lease_is_renewed_through_an_outage(s3):
    with Store(Bucket(s3.bucket, "news", lease_seconds=0.1)).hold("tides"):
        s3.fail("PUT /jobs/", 403, "ExpiredToken", times=2)
        first = lease(s3)["until"]
        for _ in range(100):
            time.sleep(0.05)
            if lease(s3)["until"] > first + 0.2:
                return
    pytest.fail("The lease was not renewed.")


def test_a_worker_that_lost_its_lease_changes_nothing_more(s3, job, version):
    store = open_store(s3.location)
    with store.hold("tides", until=time.time() - 60) as asleep:
        journal = asleep.journal()
        journal.once("first", str, lambda: "before the lid closed")
        with store.hold("tides") as held:
            held.save(job)
            held.save_version(1, version)
            held.journal().once("second", str, lambda: "the new holder's")

        for change in (
            lambda: journal.once("second", str, lambda: "stale"),
            lambda: asleep.save(replace(job, title="stale")),
            lambda: asleep.save_version(1, replace(version, instruction="stale")),
            asleep.clear_journal,
        ):
            with pytest.raises(Busy, match="has taken job tides"):
                change()

    assert store.entries("tides") == {"first": "before the lid closed", "second": "the new holder's"}
    assert (store.job("tides"), store.version("tides", 1)) == (job, version)


def test_letting_go_of_a_lost_lease_does_not_free_the_new_holder_s(s3):
    store = open_store(s3.location)
    first = store.hold("tides", until=0)
    first.__enter__()
    with store.hold("tides"):
        first.__exit__(None, None, None)
        with pytest.raises(Busy):
            store.delete("tides")


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 500, "code": "InternalError", "after_doing_it": True},
        {"status": 409, "code": "ConditionalRequestConflict", "times": 2},
    ],
    ids=["resent after it landed", "overlapping"],
)
def test_a_conflict_with_nobody_is_not_a_lost_lease(s3, job, fault):
    store = open_store(s3.location)
    s3.fail("PUT /jobs/", **fault)
    with store.hold("tides") as held:
        s3.fail("PUT /jobs/", **fault)
        held.save(job)
    with store.hold("tides") as held:
        assert held.job == job


def test_the_holder_goes_on_after_a_write_that_seemed_to_fail(s3, job):
    store = open_store(s3.location)
    with store.hold("tides") as held:
        s3.fail("PUT /jobs/", 400, "Garbled", after_doing_it=True)
        with pytest.raises(StoreError, match="Garbled"):
            held.save(job)
        held.save(replace(job, title="Second try"))
    assert store.job("tides").title == "Second try"


def test_an_entry_is_sent_once_and_no_other_job_is_touched(s3):
    with open_store(s3.location).hold("tides", until=time.time() + 60) as held:
        journal = held.journal()
        journal.once("page", str, lambda: "x" * 1_000_000)
        s3.reset()
        journal.once("reply", str, lambda: "short")
        assert [(verb, "tides" in path, size < 1000) for verb, path, size in s3.requests] == [
            ("PUT", True, True)
        ] * 2


def test_a_page_is_served_as_a_page(s3):
    open_store(Path(s3.location + "/")).write("articles/a.html", "潮".encode())
    stored = s3.client.head_object(Bucket=s3.bucket, Key="news/articles/a.html")
    assert stored["ContentType"] == "text/html; charset=utf-8"


def test_each_failure_names_its_cure(s3, monkeypatch):
    with pytest.raises(StoreError, match=r"s3://no-such/jobs/a\.json.*Create the bucket"):
        open_store("s3://no-such").job("a")
    s3.fail("GET /jobs/", 403, "AccessDenied")
    with pytest.raises(StoreError, match="Allow s3:ListBucket"):
        open_store(s3.location).job("a")
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    with pytest.raises(StoreError, match="renew your AWS credentials"):
        open_store(s3.location).ids()
    monkeypatch.setenv("AWS_PROFILE", "misspelt")
    with pytest.raises(StoreError, match=r"misspelt.*credentials"):
        open_store(s3.location)
