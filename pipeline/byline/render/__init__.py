"""An article in each format. A format is a module with `render(article, citations)`, loaded when used."""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import get_args

from byline.article import Article, Citations
from byline.errors import UsageError
from byline.render.files import write_file

__all__ = ["FORMATS", "format_for", "installed_formats", "is_binary", "render", "to_bytes", "write_file"]


@dataclass(frozen=True)
class _Format:
    """`extra` names both the optional dependency and the module that it brings."""

    other_names: tuple[str, ...] = ()
    binary: bool = False
    extra: str | None = None


_FORMATS = {
    "md": _Format(other_names=("markdown",)),
    "html": _Format(other_names=("htm",)),
    "json": _Format(),
    "xml": _Format(),
    "docx": _Format(binary=True),
    "pptx": _Format(binary=True, extra="pptx"),
    "eml": _Format(),
}
FORMATS = tuple(_FORMATS)
_NAMES = {other: name for name, format in _FORMATS.items() for other in (name, *format.other_names)}
_NEVER_MARKDOWN = ("pdf", "doc", "odt", "rtf", "ppt", "xls", "xlsx", "csv", "epub", "msg")


def format_for(path: Path | None, asked: str | None) -> str:
    """The format asked for, else the one that the file's ending names, else md. It is ready to use."""
    ending = path.suffix[1:].lower() if path else ""
    name = _known(asked or (ending if ending in _NAMES or ending in _NEVER_MARKDOWN else "md"))
    extra = _FORMATS[name].extra
    if extra and not find_spec(extra):
        raise UsageError(
            f"The {name} format needs a library that is not installed. "
            f'In byline\'s checkout, run: pip install ".[{extra}]"'
        )
    return name


def installed_formats() -> list[str]:
    return [name for name, format in _FORMATS.items() if not format.extra or find_spec(format.extra)]


def is_binary(format: str) -> bool:
    return _FORMATS[_known(format)].binary


def render(article: Article, format: str = "md", citations: Citations = "numbers") -> str:
    if is_binary(format):
        raise UsageError(f"The {format} format is not text. Save it to a file, such as article.{format}.")
    return to_bytes(article, format, citations).decode()


def to_bytes(article: Article, format: str, citations: Citations = "numbers", index: str = "") -> bytes:
    """Text comes as UTF-8. `index` is the relative address of a list that an HTML page links back to."""
    if citations not in get_args(Citations):
        raise UsageError(f"Cannot show citations as {citations!r}. Choose numbers or none.")
    name = format_for(None, format)
    links = {"index": index} if name == "html" else {}
    rendered: str | bytes = import_module(f"{__name__}.{name}").render(article, citations, **links)
    return rendered.encode() if isinstance(rendered, str) else rendered


def _known(format: str) -> str:
    name = _NAMES.get(format.strip().lower().removeprefix("."))
    if not name:
        raise UsageError(f"There is no format {format!r}. Choose one of {', '.join(FORMATS)}.")
    return name
