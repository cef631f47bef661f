"""A brief as it travels in JSON: a topic, and the only options that an event may set."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from byline.config import checked, load_settings
from byline.errors import UsageError
from byline.settings import OPTIONS, Settings
from byline.writing.brief_parser import typed_text

BRIEF_OPTIONS = tuple(name for name, option in OPTIONS.items() if option.group == "brief")
_LARGEST = 200_000  # Bytes. A state's input holds 256 KiB.


@dataclass(frozen=True)
class BriefMessage:
    topic: str
    options: Mapping[str, Any]

    @property
    def fields(self) -> dict[str, Any]:
        return {"topic": self.topic, **self.options}

    @property
    def key(self) -> str:
        """Unlike a job's id, it does not depend on the stack's settings, so a client can work it out."""
        return digest(self.fields)

    @property
    def beat(self) -> str:
        return str(self.options.get("beat", "")).casefold()

    def settings(self) -> Settings:
        return load_settings(self.options)


def read_order(fields: object) -> BriefMessage:
    if not isinstance(fields, dict):
        raise UsageError('A brief must be a JSON object, such as {"topic": "Tidal power"}.')
    options = {name: value for name, value in fields.items() if name != "topic"}
    if others := [name for name in options if name.replace("-", "_") not in BRIEF_OPTIONS]:
        raise UsageError(
            f"A brief cannot set {others[0]!r}. It may hold topic, {', '.join(BRIEF_OPTIONS)}. "
            "All else is set on the stack."
        )
    order = BriefMessage(typed_text(fields.get("topic"), "topic"), checked(options))
    if (size := len(json.dumps(order.fields))) > _LARGEST:
        raise UsageError(f"A brief takes {size:,} bytes as JSON, over the limit of {_LARGEST:,}. Shorten it.")
    return order


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
