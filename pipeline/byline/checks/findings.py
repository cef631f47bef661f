"""What a rule finds: its name and its values. `reason_for` puts that into words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from byline.checks.source_index import SourceSentence
from byline.text.mentions import Mention

Appeal = Literal[
    "quote",  # The judge clears it by quoting the source.
    "working",  # A figure or date that was not found: working that code verifies clears it.
    "dispute",  # A sign, a scale or a currency: nothing clears it, but the judge may send it to the editor.
    "none",  # It always goes to repair.
]


@dataclass(frozen=True)
class Finding:
    """`mention` is the figure or date that it is about, and `line` holds what the source has instead.

    A finding about the whole article gives the `positions` of the sentences at fault, if there are any.
    """

    rule: str
    values: Mapping[str, str | int] = field(default_factory=dict, hash=False)
    appeal: Appeal = "quote"
    mention: Mention | None = None
    line: SourceSentence | None = None
    positions: tuple[int, ...] = ()

    @property
    def hard(self) -> bool:
        """Whether a quote is not enough to clear it."""
        return self.appeal != "quote"
