"""An article's blocks as the formats show them, each run knowing the sentence that it belongs to."""

from collections.abc import Sequence
from dataclasses import replace

from byline.article import Claim
from byline.render.cleaning import link_to
from byline.render.view import Listing
from byline.text.markdown import Block, TextRun, parse
from byline.text.markdown import text_of as words_of

__all__ = ["Block", "TextRun", "blocks_of", "source_runs", "words_of"]


def blocks_of(markdown: str, claims: Sequence[Claim] = ()) -> tuple[Block, ...]:
    return tuple(map(_shown, parse(markdown, [(claim.start, claim.end) for claim in claims])))


def source_runs(source: Listing) -> tuple[TextRun, ...]:
    return TextRun(f"[{source.id}] "), TextRun(source.name, link=source.link), TextRun(f" — {source.details}")


def _shown(block: Block) -> Block:
    return replace(
        block,
        tag="h2" if block.tag == "h1" else block.tag,  # The title is the h1.
        runs=tuple(replace(run, link=link_to(run.link)) if run.link else run for run in block.runs),
        children=tuple(map(_shown, block.children)),
    )
