"""Markdown as blocks of styled runs. The checks, the renderers and the readers all read it here.

There are two dialects. In an *article*, tags and `[1]: address` stay text, so that nothing a model wrote is
hidden from the checks. A *document* is anyone's file, read as a viewer would show it.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, groupby, pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis, image
from markdown_it.token import Token

from byline.source import is_web, site_of
from byline.text.citations import MARK, cited, without_citations
from byline.text.lines import printable
from byline.text.scripts import count_wide

WRAP = "\r"  # In a document, a line break that only wraps the text.

# YAML or TOML. A rule that opens a document is not followed by a key.
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n((?:#.*\n|\n)*+ *[\w-]+ *[:=](?s:.*?)\n)\1 *(?:\n|$)")
_FIELD = re.compile(r"^(\w+) *[:=](.*)", re.MULTILINE)
_MARK = re.compile(rf"(?:{MARK}|\[\^[\w-]+\])(?!\(https?:)")
_MARKS = re.compile(f"( ?(?:{MARK})+)")
_TAG = re.compile(r"<(/?)([a-z][\w-]*)", re.IGNORECASE)
_EMPTY_TAGS = ("br", "hr", "img", "input", "wbr")
_INLINE_MARKUP = re.compile(r"[*_`\\]|\]\(|<http|&#?\w+;")
_ANY_MARKUP = re.compile(rf"{_INLINE_MARKUP.pattern}|\n|^(?:[\s#>+~-]|\d+[.)])")
_UNPAIRED = re.compile(r"(?<![\d*])\*+|\*+(?![\d*])|`+|__")


@dataclass(frozen=True)
class TextRun:
    """`claim` is an index into the spans that `parse` was given. A run of marks has their numbers in `cites`.

    In a document, `inside` holds the tags that are open around it, as they were written.
    """

    text: str
    claim: int | None = None
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: str = ""
    cites: tuple[int, ...] = ()
    inside: tuple[str, ...] = ()


@dataclass(frozen=True)
class Block:
    """`tag` is HTML's name for it, empty for the bare text of a list item, or "html" for raw tags.

    `start` numbers a list. `lines` are those of the Markdown that it takes up, counted from 0.
    """

    tag: str
    runs: tuple[TextRun, ...] = ()
    children: tuple["Block", ...] = ()
    start: int = 1
    lines: range = range(0)

    @property
    def is_heading(self) -> bool:
        return self.tag[1:].isdigit()

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (text_of(block.runs) for block in walk([self]))))


def parse(article: str, spans: Sequence[tuple[int, int]] = ()) -> tuple[Block, ...]:
    """No run crosses the edge of a span, and each knows the one that it lies in."""
    article = article.replace("\r", " ")  # The parser would count it as a line.
    tokens = _article_parser().parse(article, {"positions": bool(spans)})
    return _Reader(_Spans(article, spans) if spans else None, is_document=False).blocks(iter(tokens))


def parse_document(document: str) -> tuple[Block, ...]:
    return _Reader(None, is_document=True).blocks(iter(_document_parser().parse(document)))


def front_matter(text: str) -> tuple[Mapping[str, str], str]:
    """Its fields, by their names in lower case, and the text after it."""
    if not (front := _FRONT_MATTER.match(text)):
        return {}, text
    fields = {key.lower(): value.strip().strip("\"'") for key, value in _FIELD.findall(front[2])}
    return fields, text[front.end() :]


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from walk(block.children)


def text_of(runs: Iterable[TextRun]) -> str:
    return "".join(run.text for run in runs)


def plain(markdown: str) -> str:
    """The words alone, without citations or markup. A sentence or a table's row will do."""
    text = without_citations(markdown)
    if _ANY_MARKUP.search(text):
        text = _UNPAIRED.sub("", "\n".join(block.text for block in parse(text)))
    return text.replace("|", "")


def without_inline_markup(sentence: str) -> str:
    """Emphasis may open in one sentence and close in the next, so stars go even if they have no pair."""
    if not _INLINE_MARKUP.search(sentence):
        return sentence
    # A bar that was escaped is no edge of a cell, and has to stay so.
    (inline,) = _article_parser().parseInline(sentence.replace("\\|", "\\\\|"))
    return _UNPAIRED.sub("", "".join(map(_text, inline.children or ())))


def code_in(document: str) -> list[str]:
    """Each span of code and each fenced block."""
    tokens = (
        token for block in _document_parser().parse(document) for token in (block, *(block.children or ()))
    )
    return [token.content for token in tokens if token.type in ("code_inline", "fence")]


def open_fence(document: str) -> str:
    """What would close the code fence that is left open at the end, if one is."""
    last = _document_parser().parse(f"{document}\n\nnext")[-1]
    return last.markup if last.type == "fence" else ""


class _ArticleParser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return is_web(url) and bool(site_of(url))


@cache
def _article_parser() -> MarkdownIt:
    parser = _ArticleParser("commonmark", {"html": False}).enable("table").disable("reference")
    parser.inline.ruler.before("text", "position", _note_position)
    parser.inline.ruler.at("emphasis", _emphasis)
    parser.inline.ruler.at("image", _picture)
    return parser


@cache
def _document_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.inline.ruler.before("link", "mark", _mark)
    parser.inline.ruler.at("emphasis", _emphasis)
    return parser


def _note_position(state: StateInline, silent: bool) -> bool:
    """markdown-it keeps no offsets within a block, so a token of ours comes before each of its own."""
    if not silent and state.env.get("positions"):
        state.push("position", "", 0).meta["at"] = state.pos
    return False


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space outside `**「…」**`, and Japanese has none. And 2*3*4 is a product."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
    for delimiter in state.delimiters[known:] if state.src[start] == "*" else ():
        if before.isdigit() and after.isdigit():
            delimiter.open = delimiter.close = False
        elif count_wide(before + after):
            delimiter.open, delimiter.close = bool(after.strip()), bool(before.strip())
    return True


def _picture(state: StateInline, silent: bool) -> bool:
    """Only its caption is kept, so its address need not be on the web. Yahoo![1](sic) is no picture."""
    if state.src[state.pos] != "!" or _MARK.match(state.src, state.pos + 1):
        return False
    strict, state.md = state.md, _document_parser()
    try:
        return image(state, silent)
    finally:
        state.md = strict


def _mark(state: StateInline, silent: bool) -> bool:
    """As a link to its definition, the mark of `480[1]` would lose its brackets and join the number."""
    if silent or not (mark := _MARK.match(state.src, state.pos, state.posMax)):
        return False
    state.pending += mark[0]
    state.pos = mark.end()
    return True


class _Spans:
    """Finds the span that each character of a token came from. Tokens have to be given in order."""

    def __init__(self, markdown: str, spans: Sequence[tuple[int, int]]) -> None:
        self._markdown = markdown
        self._lines = list(accumulate((len(line) + 1 for line in markdown.split("\n")), initial=0))
        self._read_to = 0
        ordered = sorted((start, end, index) for index, (start, end) in enumerate(spans) if start < end)
        self._edges = [edge for start, end, _ in ordered for edge in (start, end)]
        self._owners = [None, *(owner for _, _, index in ordered for owner in (index, None))]

    def owners(self, token: Token) -> list[int | None]:
        """The token's lines are the Markdown's, less their indents and markers."""
        first, last = token.map or (0, 0)
        at, end = max(self._read_to, self._lines[first]), self._lines[last]
        offsets: list[int] = []
        for line in token.content.split("\n"):
            words = line.lstrip()
            at = max(at, self._markdown.find(words, at, end))
            offsets += [at] * (len(line) - len(words)) + list(range(at, at + len(words) + 1))
            at += len(words)
        self._read_to = min(at, end)
        return [self._owners[bisect_right(self._edges, offset)] for offset in offsets]


@dataclass(frozen=True)
class _Reader:
    spans: _Spans | None
    is_document: bool

    def blocks(self, tokens: Iterator[Token]) -> tuple[Block, ...]:
        """Those up to the token that closes their parent."""
        blocks = []
        for token in tokens:
            if token.nesting < 0:
                break
            lines = range(*token.map or (0, 0))
            if token.nesting > 0:
                tag, inner = "" if token.hidden else token.tag, self.blocks(tokens)
                if len(inner) == 1 and inner[0].tag == "inline":
                    blocks.append(Block(tag, inner[0].runs, lines=lines))
                else:
                    blocks.append(Block(tag, (), inner, int(token.attrs.get("start", 1)), lines))
            elif token.type == "inline":
                blocks.append(Block("inline", _joined(self._runs(token))))
            elif token.type == "hr":
                blocks.append(Block("hr", lines=lines))
            elif token.type == "html_block":
                blocks.append(Block("html", (TextRun(token.content),), lines=lines))
            else:
                code = _cut(TextRun(token.content.rstrip("\n"), code=True), self._owners(token))
                blocks.append(Block("pre", _joined(code), lines=lines))
        return tuple(blocks)

    def _owners(self, token: Token) -> list[int | None]:
        return self.spans.owners(token) if self.spans else []

    def _runs(self, inline: Token) -> Iterator[TextRun]:
        owners = self._owners(inline)
        depth: Counter[str] = Counter()
        at, link = 0, ""
        inside: tuple[str, ...] = ()
        for token in inline.children or ():
            depth[token.tag] += token.nesting
            if token.type == "position":
                at = token.meta["at"]
            elif token.tag == "a":
                link = str(token.attrs.get("href", ""))
            elif token.tag == "s":
                inside = _after_tag(inside, "<s>" if token.nesting > 0 else "</s>")
            elif token.type == "html_inline" and not token.content.lower().startswith("<br"):
                inside = _after_tag(inside, token.content)
            elif text := _document_text(token) if self.is_document else _text(token):
                bold, italic = depth["strong"] > 0, depth["em"] > 0
                run = TextRun(text, None, bold, italic, token.tag == "code", link, (), inside)
                yield from _cut(run, owners[at : at + len(text)])


def _text(token: Token) -> str:
    """A line break stays one, since a space would be wrong in Japanese. A picture leaves its caption."""
    if token.type == "image":
        return "".join(map(_text, token.children or ()))
    return "\n" if token.tag == "br" else printable(token.content)


def _document_text(token: Token) -> str:
    """A viewer shows the picture, and not its caption."""
    return {"softbreak": WRAP, "html_inline": " ", "image": ""}.get(token.type, _text(token))


def _after_tag(inside: tuple[str, ...], tag: str) -> tuple[str, ...]:
    """The tags that are open after this one."""
    if not (found := _TAG.match(tag)) or found[2].lower() in _EMPTY_TAGS or tag.endswith("/>"):
        return inside
    if not found[1]:
        return (*inside[-20:], tag)  # Text such as List<int> opens tags without end.
    opened = [at for at, each in enumerate(inside) if re.match(rf"(?i)<{found[2]}\b", each)]
    return inside[: opened[-1]] if opened else inside


def _cut(run: TextRun, owners: Sequence[int | None]) -> Iterator[TextRun]:
    """One piece for each span that the run reaches into."""
    if not owners:
        yield run
        return
    cuts = [at for at in range(1, len(owners)) if owners[at] != owners[at - 1]]
    for start, end in pairwise([0, *cuts, len(run.text)]):
        yield replace(run, text=run.text[start:end], claim=owners[start])


def _joined(pieces: Iterable[TextRun]) -> tuple[TextRun, ...]:
    """Neighbours of one style become one run, and citation marks a run of their own."""
    runs = []
    for _, group in groupby(
        pieces, lambda run: (run.claim, run.bold, run.italic, run.code, run.link, run.inside)
    ):
        first, *rest = group
        text = first.text + text_of(rest)
        parts = [text] if first.code or first.link else _MARKS.split(text)
        if parts == [first.text] and text:
            runs.append(first)
            continue
        for at, part in enumerate(parts):
            if part:
                runs.append(replace(first, text=part, cites=tuple(cited(part)) if at % 2 else ()))
    return tuple(runs)
