"""The user's own documents (`--docs`), to search."""

import hashlib
import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, repeat
from pathlib import Path

from byline.errors import UsageError
from byline.readers import Unreadable
from byline.readers.files import KINDS, cause_of, has_known_ending, refuse_if_too_large, source_in
from byline.source import Source
from byline.text.paragraphs import source_line
from byline.text.ranking import Index
from byline.text.scripts import HIRAGANA

MOST_FILES = 20_000
_SHARE_OF_BEST = 0.3
_HIDDEN = (".", "~$")  # The second is Office's lock on an open document.
# Japanese stop words: particles and set phrases, by which any query would match any document.
_GRAMMAR = re.compile(
    rf"について|に[関対](?:する|して)|における|として|[てで]?ください|(?<![{HIRAGANA}])[{HIRAGANA}]{{1,2}}(?![{HIRAGANA}])"
)


@dataclass(frozen=True)
class _Contents:
    sources: list[Source]
    index: Index
    skipped: tuple[str, ...]


class DocumentIndex:
    """Files and folders, read in full at the first search. Safe to share between threads.

    `output` is left out, so that no article rests on an earlier one of its own.
    """

    def __init__(self, paths: Iterable[Path], output: str = "") -> None:
        self._output = output and os.path.realpath(output)
        self._lock = threading.Lock()
        self._loaded: _Contents | None = None
        self._closed_folders: list[str] = []
        self._names: dict[Path, str] = {}
        self._outcomes: dict[Path, Source | str] = {}
        self._list(paths)
        if not any(isinstance(self._read(path), Source) for path in self._names):
            causes = [*self._closed_folders, *map(str, self._outcomes.values())][:5]
            raise UsageError(" ".join(["--docs holds nothing to read.", *causes, f"Give {KINDS} files."]))

    @property
    def skipped(self) -> tuple[str, ...]:
        """A message for each file that was passed over."""
        return self._contents().skipped

    @property
    def titles(self) -> list[str]:
        return [source.title for source in self._contents().sources]

    @cached_property
    def digest(self) -> str:
        """Changes with what the documents hold, and not with where they are."""
        digests = []
        for path in self._names:
            with suppress(OSError):
                if has_known_ending(path) and path.is_file():
                    with path.open("rb") as file:
                        digests.append(hashlib.file_digest(file, "sha256").digest())
        return hashlib.sha256(b"".join(sorted(digests))).hexdigest()

    def search(
        self, query: str, limit: int, among: Callable[[Source], bool] = lambda _: True
    ) -> list[Source]:
        """Best first, without those that match far worse than the best of the whole library."""
        contents = self._contents()
        scores = contents.index.search(_GRAMMAR.sub(" ", query).strip() or query)
        least = _SHARE_OF_BEST * max(scores.values(), default=0)
        close = (contents.sources[position] for position, score in scores.items() if score >= least)
        return list(islice(filter(among, close), limit))

    def _list(self, paths: Iterable[Path]) -> None:
        seen = set()
        for given in (path.expanduser() for path in paths):
            if not os.path.exists(given):  # noqa: PTH110 (Path.exists raises where it may not look.)
                raise UsageError(f"--docs: there is no file or folder {given}. Check the path.")
            if os.path.realpath(given) == self._output:
                raise UsageError(f"{given} is both --docs and --output. Choose another --output.")
            for path in self._files_in(given):
                if (real := os.path.realpath(path)) in seen or real == self._output:
                    continue
                seen.add(real)
                if len(seen) > MOST_FILES:
                    raise UsageError(f"--docs is over the limit of {MOST_FILES:,} files. Name fewer folders.")
                if has_known_ending(path):
                    with suppress(OSError):  # It is named when its turn comes to be read.
                        refuse_if_too_large(path)
                self._names[path] = path.name if path == given else path.relative_to(given).as_posix()

    def _files_in(self, given: Path) -> Iterator[Path]:
        def note(error: OSError) -> None:
            self._closed_folders.append(_passed_over(f"{Path(error.filename).name}/", cause_of(error)))

        if not given.is_dir():
            yield given
            return
        entered = set()  # A link may lead back.
        for folder, inner, names in os.walk(given, onerror=note, followlinks=True):
            if (real := os.path.realpath(folder)) in entered or real == self._output:
                inner.clear()
                continue
            entered.add(real)
            inner[:] = sorted(name for name in inner if not name.startswith("."))
            yield from (Path(folder, name) for name in sorted(names) if not name.startswith(_HIDDEN))

    def _read(self, path: Path) -> Source | str:
        if path not in self._outcomes:
            try:
                if not has_known_ending(path):
                    raise Unreadable(f"not named as a {KINDS} file")
                self._outcomes[path] = source_in(path)
            except Unreadable as error:
                self._outcomes[path] = _passed_over(self._names[path], str(error))
        return self._outcomes[path]

    def _contents(self) -> _Contents:
        with self._lock:
            if self._loaded is None:
                outcomes = [self._read(path) for path in self._names]
                sources = [outcome for outcome in outcomes if isinstance(outcome, Source)]
                skipped = [outcome for outcome in outcomes if isinstance(outcome, str)]
                self._loaded = _Contents(sources, _index(sources), (*self._closed_folders, *skipped))
            return self._loaded


def _index(sources: list[Source]) -> Index:
    texts = (f"{source.title}\n{source.publisher.rpartition('.')[0]}\n{source.text}" for source in sources)
    # BM25 gives no weight to a term that half the texts hold, and in a folder on one subject that term is
    # the subject. Blank texts keep every term under the half.
    return Index(chain(texts, repeat("", 2 * len(sources))))


def _passed_over(name: str, cause: str) -> str:
    return f"Passed over {source_line(name)}: {cause}."
