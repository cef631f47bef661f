import stat
import subprocess
import sys
from contextlib import contextmanager

import pytest

from byline.errors import UsageError
from byline.store import StoreError, open_store

resource = pytest.importorskip("resource")


@contextmanager
def room_for(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_reading_makes_no_folder(tmp_path):
    store = open_store(tmp_path / "store")
    assert not any([store.ids(), store.job("a"), store.entries("a"), store.read("a"), store.names("")])
    assert list(tmp_path.iterdir()) == []


def test_everything_is_private_to_the_user(tmp_path, job, version):
    with open_store(tmp_path / "new" / "store").hold("tides") as held:
        held.save(job)
        held.save_version(1, version)
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*")} == {0o600, 0o700}


def test_a_full_disk_loses_nothing_that_was_saved(tmp_path):
    store = open_store(tmp_path)
    with store.hold("tides") as held:
        journal = held.journal()
        journal.once("reply", str, lambda: "paid for")
        with room_for(1000), pytest.raises(StoreError, match="Free some space"):
            journal.once("page", str, lambda: "long" * 1000)
        journal.once("next", str, lambda: "room again")

    assert store.entries("tides") == {"reply": "paid for", "next": "room again"}
    assert list(tmp_path.rglob("*.tmp")) == []


def test_a_job_can_be_deleted_from_a_full_disk(tmp_path, job, version):
    store = open_store(tmp_path)
    with store.hold("tides") as held:
        held.save(job)
        held.save_version(1, version)
    with room_for(0):
        store.delete("tides")
    assert list(tmp_path.rglob("*.json")) == []


def test_a_file_is_no_store(tmp_path):
    (tmp_path / "notes.txt").touch()
    store = open_store(tmp_path / "notes.txt")
    for use in (store.ids, lambda: store.job("a"), lambda: store.delete("a"), lambda: store.write("a", b"")):
        with pytest.raises(StoreError, match=r"notes\.txt.*names a folder"):
            use()


def test_where_a_store_is(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.chdir(tmp_path)
    assert open_store("~/jobs").location == open_store("jobs").location == str(tmp_path / "jobs")
    assert open_store(None).location.startswith(str(tmp_path))
    for location in ("gs://desk/news", "s3://", "arn:aws:s3:::desk"):
        with pytest.raises(UsageError, match="s3://bucket/prefix"):
            open_store(location)


def test_a_folder_needs_no_boto3(tmp_path):
    code = (
        "import sys, byline.store as s; s.open_store(sys.argv[1]).ids(); sys.exit('botocore' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path]).returncode == 0
