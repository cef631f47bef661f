"""A deck: a title, then a point for each sentence, with the sources and quotes in the speaker's notes."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO

from byline.article import DOUBTFUL, Article, Citations
from byline.render.outline import Paragraph, Table, outline
from byline.render.pptx_deck import Deck
from byline.render.pptx_layout import Slide, between, slides_of
from byline.render.prose import TextRun, blocks_of, source_runs, words_of
from byline.render.view import ArticleView, view_of
from byline.text.sentences import sentence_spans

_Section = tuple[tuple[TextRun, ...], list[Paragraph | Table]]


def render(article: Article, citations: Citations) -> bytes:
    view = view_of(article, citations)
    doubts = {index for index, claim in enumerate(view.claims) if claim.verdict in DOUBTFUL}
    deck = Deck(view.language, doubts)
    subtitle = [view.status_line if view.needs_warning else "", view.digest_notice]
    deck.add_cover(view.heading, "\n".join(filter(None, subtitle)), "\n".join(view.notes))
    for heading, parts in _sections(view):
        for slide in slides_of(heading, parts):
            title = words_of(slide.heading)
            title = view.labels["continued"].format(title) if slide.is_continued else title
            deck.add(title, slide, "\n".join(_notes(slide, view)))
    file = BytesIO()
    deck.save(file)
    return file.getvalue()


def _sections(view: ArticleView) -> Iterator[_Section]:
    review: list[Paragraph | Table] = [Paragraph("text", (TextRun(problem),)) for problem in view.problems]
    for claim in view.doubts:
        review.append(
            Paragraph("text", (TextRun(view.wording(claim), bold=True), TextRun("\n" + view.finding(claim))))
        )
    if review:
        yield (TextRun(view.problems_heading),), review

    sections: list[_Section] = [
        ((TextRun(view.heading if view.has_article else view.labels["findings"]),), [])
    ]
    for part in outline(blocks_of(view.text, view.claims)):
        if isinstance(part, Paragraph) and part.kind == "heading":
            sections.append((part.runs, []))
        else:
            sections[-1][1].extend(_points(part))
    yield from sections if sections[0][1] else sections[1:]

    if view.sources:
        listed: list[Paragraph | Table] = [
            Paragraph("source", source_runs(source)) for source in view.sources
        ]
        yield (TextRun(view.labels["sources"]),), listed


def _points(part: Paragraph | Table) -> Iterator[Paragraph | Table]:
    if isinstance(part, Paragraph) and part.kind == "text":
        for start, end in sentence_spans(words_of(part.runs)):
            yield replace(part, runs=between(part.runs, start, end))
    else:
        yield part


def _notes(slide: Slide, view: ArticleView) -> Iterator[str]:
    indexes = dict.fromkeys(run.claim for run in slide.runs)
    claims = [view.claims[index] for index in indexes if index is not None]
    evidence = list(dict.fromkeys(evidence for claim in claims for evidence in claim.evidence))
    ids = {*(id for run in slide.runs for id in run.cites), *(found.source for found in evidence)}
    for id in sorted(ids & view.known_sources.keys()):
        source = view.known_sources[id]
        yield f"{source.line} {source.link}".rstrip()
        yield from (view.labels["quoted"].format(e.quote) for e in evidence if e.source == id and e.quote)
    for claim in claims:
        if claim.verdict in DOUBTFUL:
            yield f"{view.wording(claim)} — {view.finding(claim)}"
