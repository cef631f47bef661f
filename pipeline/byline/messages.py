"""What byline tells an editor about a job, in the article's language. The words are in messages.toml."""

import tomllib
from functools import cache
from pathlib import Path


def message(name: str, language: str, /, **values: object) -> str:
    """A language with no words of its own gets English."""
    wordings = _table()[name]
    return wordings.get(language, wordings["en"]).format(**values)


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("messages.toml").read_text("utf-8"))
