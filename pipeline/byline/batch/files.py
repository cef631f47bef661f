"""The files in a batch's folder. What an editor has changed there is never lost."""

import hashlib
import itertools
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from byline.article import Article, Citations
from byline.errors import UsageError
from byline.render import to_bytes, write_file

_LOG = ".written"  # A line for each writing: digests of the article and of the file, and the file's name.


class Files:
    def __init__(self, folder: Path, format: str, citations: Citations) -> None:
        self._folder, self._format, self._citations = folder, format, citations
        self._lock = threading.Lock()
        self._written = self._read_log()

    def put(self, name: str, article: Article) -> str | None:
        """Gives the name under which an edited file was set aside, if one had to be."""
        path, gist = self._folder / name, _digest(to_bytes(article, "json") + self._citations.encode())
        if path.is_file() and self._written.get(name, ("", ""))[0] == gist:
            return None
        return self._write(name, to_bytes(article, self._format, self._citations), gist)

    def put_reports(self, reports: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
        """Writes as it goes, and yields the old and new name of each file that it had to set aside."""
        self._written = self._read_log()  # This run has written them before, or another beside it has.
        for name, data in reports.items():
            if aside := self._write(name, data, "report"):
                yield name, aside

    def remove(self, name: str) -> None:
        with suppress(OSError):
            if self._is_untouched(name):
                (self._folder / name).unlink()

    def _write(self, name: str, data: bytes, gist: str) -> str | None:
        path, aside = self._folder / name, None
        try:
            if path.is_file() and not self._is_untouched(name) and path.read_bytes() != data:
                names = (path.with_stem(f"{path.stem}.edited-{number}") for number in itertools.count(1))
                aside = path.rename(next(each for each in names if not each.exists())).name
            write_file(path, data)
            with self._lock, (self._folder / _LOG).open("a", encoding="utf-8") as log:
                print(gist, _digest(data), name, file=log)
        except OSError as error:
            raise UsageError(f"Cannot write {path}: {error.strerror}. Mend that, and run again.") from error
        return aside

    def _read_log(self) -> dict[str, tuple[str, str]]:
        try:
            log = (self._folder / _LOG).read_text("utf-8", "replace")
        except OSError:
            return {}
        return {line[2]: (line[0], line[1]) for line in map(str.split, log.splitlines()) if len(line) == 3}

    def _is_untouched(self, name: str) -> bool:
        return name in self._written and self._written[name][1] == _digest((self._folder / name).read_bytes())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
