"""BM25, on SQLite's FTS5."""

import sqlite3
import threading
from collections.abc import Callable, Iterable

from byline.text.terms import STOP_WORDS, key_terms, terms

CREATE_TEXTS = "CREATE VIRTUAL TABLE texts USING fts5(terms, content='', tokenize='porter unicode61')"
_MOST_QUERY_TERMS = 200


class Index:
    """Texts to search, known by their position. Safe to share between threads."""

    def __init__(self, texts: Iterable[str], split: Callable[[str], list[str]] = terms) -> None:
        self._split = split
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute(CREATE_TEXTS)
        # Split beforehand: none of FTS5's own tokenizers can match a two-character Japanese word.
        rows = ((position, " ".join(split(text))) for position, text in enumerate(texts))
        self._db.executemany("INSERT INTO texts(rowid, terms) VALUES (?, ?)", rows)

    def __del__(self) -> None:
        self._db.close()

    def search(self, query: str, limit: int = -1) -> dict[int, float]:
        """The score of each text that shares a term with `query`, best first."""
        with self._lock:
            return scores_in(self._db, query, limit, self._split)

    def holding(self, term: str) -> list[int]:
        with self._lock:
            return [row for (row,) in self._db.execute("SELECT rowid FROM texts(?)", (f'"{term}"',))]


def scores_in(
    database: sqlite3.Connection, query: str, limit: int = -1, split: Callable[[str], list[str]] = terms
) -> dict[int, float]:
    """By row of the table that CREATE_TEXTS makes."""
    every = list(dict.fromkeys(split(query)))
    wanted = [term for term in every if term not in STOP_WORDS] or every
    if not wanted:
        return {}
    # Quoted, a term is never FTS5 syntax. Among pairs, a lone kanji is found at the head of one.
    match = " OR ".join(
        f'"{term}"*' if split is terms and len(term) == 1 and not term.isascii() else f'"{term}"'
        for term in wanted[:_MOST_QUERY_TERMS]
    )
    sql = "SELECT rowid, -rank FROM texts WHERE texts MATCH ? ORDER BY rank, rowid LIMIT ?"
    return dict(database.execute(sql, (match, limit)))


def has_match(text: str, query: str) -> bool:
    """Whether `text` holds any of the terms that carry the query's subject."""
    return bool(Index([" ".join(set(terms(text)))]).search(" ".join(key_terms(query))))
