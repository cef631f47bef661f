"""Markdown, without its markup."""

import re
from collections.abc import Iterator
from html import unescape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from byline.readers import Document
from byline.readers.dates import read_date
from byline.readers.text import decode
from byline.source import Link, Source, is_web
from byline.text.citations import MARK
from byline.text.scripts import join

# YAML or TOML. A rule that opens a document is not followed by a key.
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(\s*(?:#|[\w-]+ *[:=]).*?\n)\1 *(?:\n|$)", re.DOTALL)
_FIELD = re.compile(r"^(\w+) *[:=](.*)", re.MULTILINE)
_TAG = re.compile(r"<!--.*?(?:-->|$)|<(script|style)\b.*?(?:</\1>|$)|<[^<>]*>", re.DOTALL | re.IGNORECASE)
# CommonMark leaves the stars of これは**「重要」**です, and knows no footnotes.
_LEFTOVER = re.compile(r"\*\*|\[\^[\w-]+\]:?")


def read(document: Document) -> Source:
    fields, text = _fields_and_text(document)
    tree = SyntaxTreeNode(_parse(text))
    headings = (_words(node) for node in tree.children if node.type == "heading")
    links = (Link(_words(node), str(node.attrs["href"])) for node in tree.walk() if node.type == "link")
    return Source(
        "\n".join(_paragraphs(tree)),
        title=fields.get("title") or next(headings, ""),
        published=read_date(fields.get("date") or fields.get("published")),
        links=tuple(link for link in links if is_web(link.url)),
    )


def draft(document: Document) -> str:
    fields, text = _fields_and_text(document)
    lines = text.split("\n")
    for block in reversed(_parse(text)):
        # A paragraph that opens with a mark is a list of sources.
        if block.type == "paragraph_open" and block.map and not re.match(MARK, lines[block.map[0]]):
            start, end = block.map
            lines[start:end] = [_rejoined(lines[start:end])]
    text = "\n".join(lines).strip()
    return f"# {fields['title']}\n\n{text}" if fields.get("title") and not text.startswith("# ") else text


def _fields_and_text(document: Document) -> tuple[dict[str, str], str]:
    text = "\n".join(decode(document).splitlines())
    if not (front := _FRONT_MATTER.match(text)):
        return {}, text
    fields = {key.lower(): value.strip().strip("\"'") for key, value in _FIELD.findall(front[2])}
    return fields, text[front.end() :]


def _parse(text: str) -> list[Token]:
    return MarkdownIt().enable(["table", "strikethrough"]).parse(text)


def _rejoined(lines: list[str]) -> str:
    return join([lines[0].rstrip(), *(line.lstrip("> \t").rstrip() for line in lines[1:])])


def _paragraphs(node: SyntaxTreeNode) -> Iterator[str]:
    match node.type:
        case "inline":
            lines = _LEFTOVER.sub("", _words(node)).split("\n")
            yield from (join(line.split("\r")) for line in lines)
        case "tr":
            yield " | ".join(_LEFTOVER.sub("", _words(cell)) for cell in node.children)
        case "fence" | "code_block":
            yield node.content
        case "html_block":
            yield unescape(_TAG.sub(" ", node.content))
        case _:
            for child in node.children:
                yield from _paragraphs(child)


def _words(node: SyntaxTreeNode) -> str:
    """A line break that only wraps the text comes out as a carriage return."""
    match node.type:
        case "text" | "code_inline":
            return node.content
        case "softbreak":
            return "\r"
        case "hardbreak":
            return "\n"
        case "html_inline":
            return " " if node.content.lower().startswith("<br") else ""
        case "image" | "s":  # What is struck out is no longer said.
            return ""
        case _:
            return "".join(map(_words, node.children))
