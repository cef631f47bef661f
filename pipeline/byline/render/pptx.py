"""A deck: a title, then a point for each sentence, with the sources and quotes in the speaker's notes."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO

from byline.article import DOUBTFUL, Article, Citations
from byline.render.edition import Edition, edition_of
from byline.render.outline import Paragraph, Table, outline
from byline.render.pptx_deck import Deck
from byline.render.prose import Run, blocks_of, source_runs, words_of
from byline.render.slides import Slide, between, slides_of
from byline.text.sentences import sentence_spans

_Section = tuple[tuple[Run, ...], list[Paragraph | Table]]


def render(article: Article, citations: Citations) -> bytes:
    edition = edition_of(article, citations)
    doubts = {index for index, claim in enumerate(edition.claims) if claim.verdict in DOUBTFUL}
    deck = Deck(edition.language, doubts)
    subtitle = [edition.status_line if edition.needs_warning else "", edition.digest_notice]
    deck.add_cover(edition.heading, "\n".join(filter(None, subtitle)), "\n".join(edition.notes))
    for heading, parts in _sections(edition):
        for slide in slides_of(heading, parts):
            title = words_of(slide.heading)
            title = edition.labels["continued"].format(title) if slide.is_continued else title
            deck.add(title, slide, "\n".join(_notes(slide, edition)))
    file = BytesIO()
    deck.save(file)
    return file.getvalue()


def _sections(edition: Edition) -> Iterator[_Section]:
    review: list[Paragraph | Table] = [Paragraph("text", (Run(problem),)) for problem in edition.problems]
    for claim in edition.doubts:
        review.append(
            Paragraph("text", (Run(edition.wording(claim), bold=True), Run("\n" + edition.finding(claim))))
        )
    if review:
        yield (Run(edition.problems_heading),), review

    sections: list[_Section] = [
        ((Run(edition.heading if edition.has_article else edition.labels["findings"]),), [])
    ]
    for part in outline(blocks_of(edition.text, edition.claims)):
        if isinstance(part, Paragraph) and part.kind == "heading":
            sections.append((part.runs, []))
        else:
            sections[-1][1].extend(_points(part))
    yield from sections if sections[0][1] else sections[1:]

    if edition.sources:
        listed: list[Paragraph | Table] = [
            Paragraph("source", source_runs(source)) for source in edition.sources
        ]
        yield (Run(edition.labels["sources"]),), listed


def _points(part: Paragraph | Table) -> Iterator[Paragraph | Table]:
    if isinstance(part, Paragraph) and part.kind == "text":
        for start, end in sentence_spans(words_of(part.runs)):
            yield replace(part, runs=between(part.runs, start, end))
    else:
        yield part


def _notes(slide: Slide, edition: Edition) -> Iterator[str]:
    indexes = dict.fromkeys(run.claim for run in slide.runs)
    claims = [edition.claims[index] for index in indexes if index is not None]
    evidence = list(dict.fromkeys(evidence for claim in claims for evidence in claim.evidence))
    ids = {*(id for run in slide.runs for id in run.cites), *(found.source for found in evidence)}
    for id in sorted(ids & edition.known_sources.keys()):
        source = edition.known_sources[id]
        yield f"{source.line} {source.link}".rstrip()
        yield from (edition.labels["quoted"].format(e.quote) for e in evidence if e.source == id and e.quote)
    for claim in claims:
        if claim.verdict in DOUBTFUL:
            yield f"{edition.wording(claim)} — {edition.finding(claim)}"
