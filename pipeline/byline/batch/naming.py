"""File names that are safe on any system, whatever the topic, and that stay put when rows are moved."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence

from byline.batch.sheet import Row

_LONGEST = 120  # Bytes.
_RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?|index|report|review", re.IGNORECASE)


def file_names(rows: Sequence[Row]) -> list[str]:
    """A row's id where that is safe as it stands. Otherwise a digest of the row keeps it apart."""
    names = []
    for row in rows:
        name = _safe(row.id or row.topic.lower()[:50])
        if name != row.id or _RESERVED.fullmatch(name) or not name:
            identity = repr([row.id] if row.id else [row.topic, sorted(row.options.items())])
            name = (
                f"{name.replace('.', '-') or 'article'}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"
            )
        names.append(name)
    return names


def _safe(text: str) -> str:
    words = re.sub(r"[^\w.-]+|\.{2,}", "-", unicodedata.normalize("NFKC", text))
    return words.encode()[:_LONGEST].decode(errors="ignore").strip("-.")
