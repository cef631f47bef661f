"""The words around an article, in its language."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

Labels = Mapping[str, str]


@cache
def labels_for(language: str) -> Labels:
    tables: dict[str, Labels] = tomllib.loads(
        files("byline.render").joinpath("labels.toml").read_text("utf-8")
    )
    return tables.get(language, tables["en"])
