"""An article's Markdown as blocks of styled runs, each run knowing the sentence that it belongs to."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise

from markdown_it.token import Token

from byline.article import Claim
from byline.render.cleaning import link_to
from byline.render.dialect import parser
from byline.render.view import Listing
from byline.text.citations import MARK, cited
from byline.text.lines import printable

_MARKS = re.compile(f"( ?(?:{MARK})+)")


@dataclass(frozen=True)
class TextRun:
    """`claim` is an index into the claims. A run of citation marks has their numbers in `cites`."""

    text: str
    claim: int | None = None
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: str = ""
    cites: tuple[int, ...] = ()


@dataclass(frozen=True)
class Block:
    """`tag` is HTML's name for it, or empty for the bare text of a list item. `start` numbers a list."""

    tag: str
    runs: tuple[TextRun, ...] = ()
    children: tuple["Block", ...] = ()
    start: int = 1


def blocks_of(markdown: str, claims: Sequence[Claim] = ()) -> tuple[Block, ...]:
    return _Reader(markdown, claims).blocks(iter(parser().parse(markdown)))


def words_of(runs: Sequence[TextRun]) -> str:
    return "".join(run.text for run in runs)


def source_runs(source: Listing) -> tuple[TextRun, ...]:
    return TextRun(f"[{source.id}] "), TextRun(source.name, link=source.link), TextRun(f" — {source.details}")


class _Reader:
    def __init__(self, markdown: str, claims: Sequence[Claim]) -> None:
        self._markdown = markdown
        self._lines = list(accumulate((len(line) + 1 for line in markdown.split("\n")), initial=0))
        self._read_to = 0
        spans = sorted((c.start, c.end, index) for index, c in enumerate(claims) if c.start < c.end)
        self._edges = [edge for start, end, _ in spans for edge in (start, end)]
        self._owners = [None, *(owner for _, _, index in spans for owner in (index, None))]

    def blocks(self, tokens: Iterator[Token]) -> tuple[Block, ...]:
        """Those up to the token that closes their parent."""
        blocks = []
        for token in tokens:
            if token.nesting < 0:
                break
            if token.nesting > 0:
                tag = "" if token.hidden else {"h1": "h2"}.get(token.tag, token.tag)  # The title is the h1.
                inner = self.blocks(tokens)
                if len(inner) == 1 and inner[0].tag == "inline":
                    blocks.append(Block(tag, inner[0].runs))
                else:
                    blocks.append(Block(tag, children=inner, start=int(token.attrs.get("start", 1))))
            elif token.type == "inline":
                blocks.append(Block("inline", _joined(self._runs(token))))
            elif token.type == "hr":
                blocks.append(Block("hr"))
            else:
                code = self._cut(TextRun(token.content.rstrip("\n"), code=True), self._offsets(token))
                blocks.append(Block("pre", _joined(code)))
        return tuple(blocks)

    def _offsets(self, token: Token) -> list[int]:
        """Where each character of the token stands. Its lines are ours, less their indents and markers."""
        first, last = token.map or (0, 0)
        at, end = max(self._read_to, self._lines[first]), self._lines[last]
        offsets: list[int] = []
        for line in token.content.split("\n"):
            words = line.lstrip()
            found = self._markdown.find(words, at, end)
            at = max(at, found)
            offsets += [at] * (len(line) - len(words)) + list(range(at, at + len(words) + 1))
            at += len(words)
        self._read_to = min(at, end)
        return offsets

    def _runs(self, inline: Token) -> Iterator[TextRun]:
        offsets = self._offsets(inline)
        depth: Counter[str] = Counter()
        at, link = 0, ""
        for token in inline.children or ():
            depth[token.tag] += token.nesting
            if token.type == "position":
                at = token.meta["at"]
            elif token.tag == "a":
                link = link_to(str(token.attrs.get("href", "")))
            elif text := _text(token):
                run = TextRun(text, None, depth["strong"] > 0, depth["em"] > 0, token.tag == "code", link)
                yield from self._cut(run, offsets[at : at + len(text)])

    def _cut(self, run: TextRun, offsets: Sequence[int]) -> Iterator[TextRun]:
        """One piece for each sentence that the run reaches into."""
        owners = [self._owners[bisect_right(self._edges, offset)] for offset in offsets]
        cuts = [at for at in range(1, len(owners)) if owners[at] != owners[at - 1]]
        for start, end in pairwise([0, *cuts, len(run.text)]):
            yield replace(run, text=run.text[start:end], claim=owners[start])


def _text(token: Token) -> str:
    """A line break stays one, since a space would be wrong in Japanese. A picture leaves its caption."""
    return "\n" if token.tag == "br" else printable(token.content)


def _joined(pieces: Iterator[TextRun]) -> tuple[TextRun, ...]:
    """Neighbours of one style become one run, and citation marks a run of their own."""
    runs = []
    for style, group in groupby(pieces, key=lambda piece: replace(piece, text="")):
        text = words_of(list(group))
        for at, part in enumerate([text] if style.code or style.link else _MARKS.split(text)):
            if part:
                runs.append(replace(style, text=part, cites=tuple(cited(part)) if at % 2 else ()))
    return tuple(runs)
