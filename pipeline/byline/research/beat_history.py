"""What a beat has covered, as research needs to know it."""

import hashlib
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from byline.source import Source, site_of


@dataclass(frozen=True)
class BeatHistory:
    """`marks` are digests of addresses and of texts: a story comes back under both new ones and old."""

    headlines: tuple[str, ...] = ()
    marks: frozenset[str] = frozenset()

    def has_address(self, url: str) -> bool:
        return bool(self.marks) and mark_of_address(url) in self.marks

    def has_text(self, source: Source) -> bool:
        return bool(self.marks) and mark_of_text(source) in self.marks


def mark_of_address(url: str) -> str:
    parts = urlsplit(url)
    query = [pair for pair in parse_qsl(parts.query, True) if not pair[0].startswith("utm_")]
    return _digest(f"{site_of(url)}{parts.path.rstrip('/')}{sorted(query)}")


def mark_of_text(source: Source) -> str:
    return _digest("".join(source.text.split()))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
