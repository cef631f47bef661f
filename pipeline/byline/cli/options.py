"""Flags, made from the list of settings."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, TypeVar

import click

from byline.settings import OPTIONS, Settings, flag

F = TypeVar("F", bound=Callable[..., Any])

_DEFAULTS = {each.name: each.default for each in fields(Settings)}
_SHORT = {"output": ["-o"]}


def flags(*wanted: str) -> Callable[[F], F]:
    """Those of the named groups and options. Values stay as typed, for byline.config to read."""

    def decorate(command: F) -> F:
        for name, option in reversed(OPTIONS.items()):
            if name in wanted or option.group in wanted:
                kind: dict[str, Any] = {
                    "metavar": option.metavar,
                    "multiple": option.kind in ("list", "paths"),
                }
                if option.kind == "switch":
                    kind = {"is_flag": True, "default": None}
                command = click.option(*_SHORT.get(name, []), flag(name), help=help_for(name), **kind)(
                    command
                )
        return command

    return decorate


def help_for(name: str) -> str:
    default = _DEFAULTS[name]
    return OPTIONS[name].help + (f" Default: {default}." if default else "")


def typed(values: Mapping[str, Any]) -> dict[str, Any]:
    """The flags that were given."""
    return {name: value for name, value in values.items() if value not in (None, ())}
