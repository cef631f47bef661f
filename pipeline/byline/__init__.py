"""byline researches a topic and writes an article in which every fact points at its source."""

from typing import TYPE_CHECKING, Any

from byline.article import Article
from byline.errors import BylineError

if TYPE_CHECKING:
    from byline.writer import write

__all__ = ["Article", "BylineError", "write"]


def __getattr__(name: str) -> Any:
    # LangChain takes a second to import, which `byline --help` should not pay.
    if name == "write":
        from byline.writer import write

        return write
    raise AttributeError(f"module 'byline' has no attribute {name!r}")
