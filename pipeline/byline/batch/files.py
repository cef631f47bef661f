"""The articles' files in a batch's folder. What an editor has changed there is never lost."""

import hashlib
import itertools
import threading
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
        self._written: dict[str, tuple[str, str]] = {}
        with suppress(OSError):
            lines = (line.split() for line in (folder / _LOG).read_text("utf-8", "replace").splitlines())
            self._written = {line[2]: (line[0], line[1]) for line in lines if len(line) == 3}

    def put(self, name: str, article: Article) -> str | None:
        """Gives the name under which an edited file was set aside, if one had to be."""
        path, gist = self._folder / name, _digest(to_bytes(article, "json") + self._citations.encode())
        if path.is_file() and self._written.get(name, ("", ""))[0] == gist:
            return None
        data, aside = to_bytes(article, self._format, self._citations), None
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

    def remove(self, name: str) -> None:
        with suppress(OSError):
            if self._is_untouched(name):
                (self._folder / name).unlink()

    def _is_untouched(self, name: str) -> bool:
        return name in self._written and self._written[name][1] == _digest((self._folder / name).read_bytes())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
