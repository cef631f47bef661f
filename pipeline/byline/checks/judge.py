"""A model rules on what code cannot."""

from collections.abc import Callable

from byline.templates import Templates


class Judge:
    def __init__(self, ask: Callable[[str, str, int], str], templates: Templates) -> None:
        self._ask = ask
        self._templates = templates
