"""What a batch tells whoever watches it."""

from typing import Protocol

from byline.article import Usage


class BatchProgress(Protocol):
    """Called from any thread."""

    def count(self, status: str, about: str, is_reused: bool = False) -> None:
        """A row has ended."""

    def spend(self, usage: Usage) -> None: ...

    def say(self, message: str) -> None: ...
