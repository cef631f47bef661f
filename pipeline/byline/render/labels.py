"""The words around an article, in its language."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

Labels = Mapping[str, str]


def labels_for(language: str) -> Labels:
    return _tables().get(language, _tables()["en"])


def in_every_language(*names: str) -> list[str]:
    return [labels[name] for labels in _tables().values() for name in names]


@cache
def _tables() -> dict[str, Labels]:
    return tomllib.loads(Path(__file__).with_name("labels.toml").read_text("utf-8"))
