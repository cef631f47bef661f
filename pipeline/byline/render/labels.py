"""The words around an article, in its language."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

Labels = Mapping[str, str]


def labels_for(language: str) -> Labels:
    return _tables().get(language, _tables()["en"])


def in_every_language(*names: str) -> list[str]:
    return [labels[name] for labels in _tables().values() for name in names]


@cache
def _tables() -> dict[str, Labels]:
    return tomllib.loads(files("byline.render").joinpath("labels.toml").read_text("utf-8"))
