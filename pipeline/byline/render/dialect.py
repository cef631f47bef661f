"""A Markdown parser for articles: it says where each word came from, and reads emphasis in Japanese."""

from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis

from byline.render.cleaning import link_to
from byline.text.scripts import count_wide


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(link_to(url))


@cache
def parser() -> MarkdownIt:
    """Tags stay text, and so does `[1]: address`, which would make a link of each citation."""
    markdown = _Parser("commonmark", {"html": False}).enable("table").disable("reference")
    markdown.inline.ruler.before("text", "position", _note_position)
    markdown.inline.ruler.at("emphasis", _emphasis)
    return markdown


def _note_position(state: StateInline, silent: bool) -> bool:
    """markdown-it keeps no offsets within a block, so a token of ours comes before each of its own."""
    if not silent:
        state.push("position", "", 0).meta["at"] = state.pos
    return False


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space outside `**「…」**`, and Japanese has none."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
    if state.src[start] == "*" and count_wide(before + after):
        for delimiter in state.delimiters[known:]:
            delimiter.open, delimiter.close = bool(after.strip()), bool(before.strip())
    return True
