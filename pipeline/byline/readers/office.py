"""The zip archive that holds an Office file."""

from io import BytesIO
from zipfile import ZipFile

from byline.readers import Unreadable

MOST_UNPACKED_MB = 100
_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"


class TooLargeUnpacked(Unreadable):
    def __init__(self) -> None:
        super().__init__(f"over the limit of {MOST_UNPACKED_MB} MB unpacked")


def open_archive(content: bytes) -> ZipFile:
    """Pictures and films are never unpacked, so they do not count."""
    if not content:
        raise Unreadable("empty")
    if content.startswith(_OLD_OR_LOCKED):
        raise Unreadable(
            "locked with a password, or in the format of Office 2003; save it again without either"
        )
    archive = ZipFile(BytesIO(content))
    if (
        sum(part.file_size for part in archive.infolist() if "/media/" not in part.filename)
        > MOST_UNPACKED_MB * 2**20
    ):
        raise TooLargeUnpacked
    return archive
