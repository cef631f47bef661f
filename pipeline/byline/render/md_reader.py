"""The draft inside a Markdown file. Only what is plainly not the article is left out, and so unchecked."""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile

from markdown_it import MarkdownIt

from byline.draft import Draft
from byline.render.labels import in_every_language
from byline.text.citations import MARK

ESCAPES = {"<": "&lt;", "[": "&#91;", "(": "&#40;", ":": "&#58;"}

_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n(?:[ \t-].*\n)*?)+?---\n")
_TITLE_FIELD = re.compile(r"""^title: *(["']?)(.*)\1$""", re.MULTILINE)
_REFERENCE = re.compile(rf"(?:[-+*] +|\d+[.)] +)?(?:{MARK}|.*https?://)")
_ESCAPED_MARK = re.compile(r"\\\[(\d{1,3})\\?\]")  # As many editors save `[1]`.
_NO_ARTICLE = ("failed", "paused", "skipped")


@dataclass(frozen=True)
class _Block:
    """`source` runs up to the next block, so that the blocks add up to the file."""

    tag: str
    source: str
    words: str

    def is_heading(self, *labels: str) -> bool:
        names = {name.casefold() for label in labels for name in in_every_language(label)}
        return bool(re.fullmatch(r"h\d", self.tag)) and self.words.casefold() in names

    def is_status(self, *statuses: str) -> bool:
        lines = in_every_language(*(f"{status}_means" for status in statuses))
        return self.tag == "blockquote" and _squeezed(self.words).endswith(tuple(map(_squeezed, lines)))


def read_back(text: str) -> Draft:
    """The title and body, without the status line, review list, sources and notes that byline adds."""
    text = _ESCAPED_MARK.sub(r"[\1]", re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    title = ""
    if front := _FRONT_MATTER.match(text):
        field = _TITLE_FIELD.search(front[0])
        title, text = field[2] if field else "", text[front.end() :]
    blocks = _blocks(text)
    has_no_article = any(block.is_status(*_NO_ARTICLE) for block in blocks)
    blocks = [block for block in blocks if not block.is_status("review", *_NO_ARTICLE)]
    if blocks and blocks[0].tag == "h1":
        title = _unmarked(blocks.pop(0).words)
    blocks = _without_notes(_without_lists(blocks, "problems" if has_no_article else "to_review"))
    body = "".join(block.source for block in blocks).lstrip("\n").rstrip()
    for character, escape in ESCAPES.items():
        body = body.replace(escape, character)
    return Draft(title, body)


def _blocks(text: str) -> list[_Block]:
    tokens = MarkdownIt("commonmark").disable(["inline", "reference", "html_block"]).parse(text)
    lines = text.split("\n")
    starts = [(token.map[0], at) for at, token in enumerate(tokens) if token.level == 0 and token.map]
    return [
        _Block(
            tokens[first].tag,
            "\n".join(lines[start:end]) + "\n",
            " ".join(token.content for token in tokens[first:last] if token.type == "inline"),
        )
        for (start, first), (end, last) in pairwise([*starts, (len(lines), len(tokens))])
    ]


def _without_lists(blocks: list[_Block], review_label: str) -> list[_Block]:
    """An article may have a section of the same name: ours is the last, and has a list of our kind."""
    sources = review = None
    for at, (heading, content) in enumerate(pairwise(blocks)):
        if heading.is_heading("sources", "references") and _REFERENCE.match(content.source):
            sources = at
        elif heading.is_heading(review_label) and content.tag == "ul":
            review = at
    ours = {at + step for at in (sources, review) if at is not None for step in (0, 1)}
    if sources is not None:  # In Word, each source is a paragraph of its own.
        rest = range(sources + 2, len(blocks))
        ours.update(takewhile(lambda at: re.match(MARK, blocks[at].source), rest))
    return [block for at, block in enumerate(blocks) if at not in ours]


def _without_notes(blocks: list[_Block]) -> list[_Block]:
    notes = tuple(_squeezed(note) for note in in_every_language("note", "digest"))
    kept: list[_Block] = []
    for block in blocks:
        if not (block.tag == "p" and _squeezed(block.words).lstrip("*_").startswith(notes)):
            kept.append(block)
        elif kept and kept[-1].tag == "hr":
            kept.pop()
    return kept


def _unmarked(line: str) -> str:
    (inline,) = MarkdownIt("commonmark", {"html": False}).parseInline(line)
    return "".join(" " if token.type == "softbreak" else token.content for token in inline.children or ())


def _squeezed(text: str) -> str:
    """An editor may have wrapped the lines."""
    return "".join(text.split())
