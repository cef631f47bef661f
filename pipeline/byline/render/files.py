"""Putting bytes in a file, so that a reader finds the old contents or the new and never a part."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from byline.errors import UsageError

# Opening these by name would empty a file that the shell is appending to, and fails on a socket.
_STREAMS = {"/dev/stdout": 1, "/dev/fd/1": 1, "/dev/stderr": 2, "/dev/fd/2": 2}
_LONGEST_NAME = 255


def write_file(path: Path, data: bytes) -> None:
    """Missing folders are made. A file that exists keeps its permissions, and a symbolic link stays one."""
    try:
        if descriptor := _STREAMS.get(str(path)):
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or a device must not be replaced.
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        cause = error.strerror or error
        raise UsageError(f"Cannot write {path}: {cause}. Name a file that you can write to.") from error


def _replace(path: Path, data: bytes) -> None:
    if not path.parent.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            if path.exists():
                shutil.copymode(path, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def refuse_unwritable(path: Path) -> None:
    """For before the work, so that nothing is bought that cannot be saved."""
    nearest = next(each for each in (path, *path.parents) if os.path.exists(each))  # noqa: PTH110
    if any(len(os.fsencode(part)) > _LONGEST_NAME for part in path.parts):
        raise UsageError(f"The name in --output is over the limit of {_LONGEST_NAME} bytes. Shorten it.")
    if os.path.isdir(path):  # noqa: PTH112
        raise UsageError(f"--output {path} is a folder. Name a file in it, such as article.md.")
    if not os.access(nearest, os.W_OK) or not (nearest == path or nearest.is_dir()):
        raise UsageError(f"Cannot write {path}. Choose another --output.")


def refuse_to_replace(inputs: Iterable[Path], output: Path) -> None:
    for path in inputs:
        with suppress(OSError):
            if path.is_file() and path.samefile(output):
                raise UsageError(f"{path} is an input, and would be written over. Choose another --output.")
