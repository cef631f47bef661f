"""An article has to be of the length that was asked for."""

from collections.abc import Iterator

from byline.article import Problem
from byline.brief import Length
from byline.text.lengths import measure


def wrong_length(body: str, length: Length | None) -> Iterator[Problem]:
    if length and length.asked:
        actual = measure(body, length.unit)
        if not length.shortest <= actual <= length.longest:
            asked = f"{length.shortest:,} to {length.longest:,}"
            yield Problem(
                "length", f"The article has {actual:,} {length.unit}, where {asked} were asked for."
            )
