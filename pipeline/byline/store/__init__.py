"""Jobs and journals, on disk or in S3."""

import os
import re
from pathlib import Path

from byline.errors import UsageError
from byline.store.disk import Disk
from byline.store.errors import Busy, StoreError, UnusableFile
from byline.store.locked import LockedJob
from byline.store.store import Store

__all__ = ["Busy", "LockedJob", "Store", "StoreError", "UnusableFile", "open_store"]


def open_store(location: str | Path | None) -> Store:
    """A folder, s3://bucket/prefix, or None for the user's data folder. Nothing is made until a write."""
    if not location:
        from platformdirs import user_data_path

        location = user_data_path("byline", appauthor=False)
    # A Path has squeezed the two slashes into one.
    if address := re.fullmatch(r"s3://?([\w.-]+)(/.*)?", str(location), re.IGNORECASE):
        from byline.store.s3 import Bucket

        return Store(Bucket(address[1], address[2] or ""))
    if re.match(r"\w{2,}:/|arn:", str(location)):
        raise UsageError(
            f"Cannot keep jobs at {str(location)!r}. Give --store a folder or s3://bucket/prefix."
        )
    # Path.expanduser raises where there is no home folder.
    return Store(Disk(Path(os.path.expanduser(location)).absolute()))  # noqa: PTH111
