"""A deck: a title, then a point for each sentence, with the sources and quotes in the speaker's notes.

A report's section gets one slide of its leading points, and its whole text goes in the notes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from io import BytesIO

from byline.article import DOUBTFUL, Article, Citations, Claim
from byline.render.outline import Paragraph, Table, outline
from byline.render.pptx_deck import Deck
from byline.render.pptx_layout import HEIGHT, between, height_of, slides_of
from byline.render.prose import TextRun, blocks_of, source_runs, words_of
from byline.render.view import ArticleView, Point, view_of
from byline.text.sentences import sentence_spans

_LEAST_IN_A_REPORT = 3  # Sections.
_MOST_LEADING = 5  # Points.

_Part = Paragraph | Table


@dataclass(frozen=True)
class _Section:
    """`spoken` is the whole text, where `parts` are only some of it."""

    heading: tuple[TextRun, ...]
    parts: list[_Part] = field(default_factory=list)
    spoken: Sequence[Paragraph] = ()


def render(article: Article, citations: Citations) -> bytes:
    view = view_of(article, citations)
    deck = Deck(view.language, {index for index, claim in enumerate(view.claims) if claim.is_open})
    subtitle = [view.status_line if view.shows_status else "", view.digest_notice]
    title_notes = _evidence([view.title_claim], (), view) if view.title_claim else ()
    deck.add_cover(view.heading, "\n".join(filter(None, subtitle)), "\n".join([*view.notes, *title_notes]))
    for section in _sections(view):
        for slide in slides_of(section.heading, section.parts):
            title = words_of(slide.heading)
            title = view.labels["continued"].format(title) if slide.is_continued else title
            spoken = () if slide.is_continued else section.spoken
            deck.add(title, slide, "\n".join(_notes(slide.runs, spoken, view)))
    file = BytesIO()
    deck.save(file)
    return file.getvalue()


def _sections(view: ArticleView) -> Iterator[_Section]:
    """What is still to review comes before the article, and what was accepted after it."""
    lists = [
        _Section((TextRun(heading),), [_listed(point, view) for point in points])
        for heading, points in view.point_lists
    ]
    if view.open_points:
        yield lists.pop(0)
    yield from _body(view)
    yield from lists
    if view.sources:
        listed: list[_Part] = [Paragraph("source", source_runs(source)) for source in view.sources]
        yield _Section((TextRun(view.labels["sources"]),), listed)


def _listed(point: Point, view: ArticleView) -> Paragraph:
    remarks = [TextRun(f"\n{remark}") for remark in view.remarks(point)]
    return Paragraph("text", (TextRun(point.wording, bold=bool(remarks)), *remarks))


def _body(view: ArticleView) -> Iterator[_Section]:
    blocks = blocks_of(view.text, view.claims)
    is_report = sum(block.tag == "h2" for block in blocks) >= _LEAST_IN_A_REPORT
    sections = [_Section((TextRun(view.heading if view.has_article else view.labels["findings"]),))]
    for part in outline(blocks):
        if isinstance(part, Paragraph) and part.kind == "heading":
            sections.append(_Section(part.runs))
        else:
            sections[-1].parts.append(part)
    for section in sections if sections[0].parts else sections[1:]:
        whole = replace(section, parts=[point for part in section.parts for point in _sentences(part)])
        yield _shortened(section) or whole if is_report else whole


def _shortened(section: _Section) -> _Section | None:
    """Each paragraph's first sentence is chosen before any second one. None if nothing need be left out."""
    paragraphs = [part for part in section.parts if isinstance(part, Paragraph)]
    points = {
        (rank, place): point
        for place, paragraph in enumerate(paragraphs)
        for rank, point in enumerate(_sentences(paragraph))
        if isinstance(point, Paragraph)
    }
    chosen: list[tuple[int, int]] = []
    height = 0
    for rank, place in sorted(points)[:_MOST_LEADING]:
        height += height_of(points[rank, place])
        if chosen and height > HEIGHT:
            break
        chosen.append((place, rank))
    if len(chosen) == len(points):
        return None
    tables = [part for part in section.parts if isinstance(part, Table)]
    return _Section(
        section.heading, [*(points[rank, place] for place, rank in sorted(chosen)), *tables], paragraphs
    )


def _sentences(part: _Part) -> Iterator[_Part]:
    if isinstance(part, Paragraph) and part.kind == "text":
        for start, end in sentence_spans(words_of(part.runs)):
            yield replace(part, runs=between(part.runs, start, end))
    else:
        yield part


def _notes(shown: Sequence[TextRun], spoken: Sequence[Paragraph], view: ArticleView) -> Iterator[str]:
    yield from (words_of(paragraph.runs) for paragraph in spoken)
    runs = [*shown, *(run for paragraph in spoken for run in paragraph.runs)]
    claims = [view.claims[index] for index in dict.fromkeys(run.claim for run in runs) if index is not None]
    yield from _evidence(claims, [id for run in runs for id in run.cites], view)


def _evidence(claims: Sequence[Claim], cites: Sequence[int], view: ArticleView) -> Iterator[str]:
    evidence = list(dict.fromkeys(evidence for claim in claims for evidence in claim.evidence))
    for id in sorted({*cites, *(found.source for found in evidence)} & view.known_sources.keys()):
        source = view.known_sources[id]
        yield f"{source.line} {source.link}".rstrip()
        for found in evidence:
            if found.source == id and found.quote:
                yield f"{view.labels['quoted'].format(found.quote)} {found.location}".rstrip()
    for claim in claims:
        finding = view.finding(claim) if claim.verdict in DOUBTFUL else ""
        remarks = (finding, view.working(claim), view.decided(claim.decision) if claim.decision else "")
        if any(remarks):
            yield " — ".join(filter(None, (view.wording(claim), *remarks)))
