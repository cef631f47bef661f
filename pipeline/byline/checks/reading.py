"""Reading a draft's Markdown into sentences, each with the sources that it has to rest on."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from byline.checks.draft_tables import DraftRow, rows_of
from byline.checks.rules.links import URL
from byline.checks.sentence import LONGEST_SENTENCE, DraftContext, Role, Sentence
from byline.checks.source_index import IndexedSource
from byline.text.citations import cited, offers_reading, without_citations
from byline.text.markdown import parse, walk, without_inline_markup
from byline.text.passages import is_sentence
from byline.text.sentences import Span, sentence_spans

# Plain text has its own ways to head a section.
_HEADING = re.compile(r"\*\*[^*。.]+\*\*[:：]?$|[■◆●▼]|【[^】]+】$")
_REFERENCES = re.compile(r"(?i)\W*(?:sources?|references|出典|参考(?:文献|資料)?)\W*")
_REFERENCE = re.compile(r"(?:[-*] |\d{1,3}\. )?\[|.*https?://")
_ITEM = re.compile(r"[-+*|・]|\d{1,3}[.)．]")
_MARKER = re.compile(
    r"^(?:[-+*>#・■◆●▼\s]*\s|[・■◆●▼>])?(?P<stars>\**)"
    r"(?:\d{1,2}(?:[.．](?!\d)|[)）、](?!\d))|[(（]\d{1,2}[)）]|[①-⑳]"
    r"|(?:Step|Part|Tip|ステップ|手順|その|理由|ポイント) ?\d{1,2}[:：.])?"
)


@dataclass
class _Paragraph:
    sentences: list[tuple[Span, Role, DraftRow | None]] = field(default_factory=list)
    cites: list[int] = field(default_factory=list)


def words_of(sentence: str) -> str:
    """Without citations, addresses, emphasis or a list's marker."""
    text = _MARKER.sub(r"\g<stars>", without_citations(sentence), 1)
    return URL.sub("", without_inline_markup(text)).strip()


def sentences_of(
    title: str, body: str, pages: Mapping[int, IndexedSource], setting: DraftContext, cites_all: bool
) -> list[Sentence]:
    """The title comes first. It and the headings rest on all that the body cites."""
    marked = cited(body)
    everything = list(pages) if cites_all else marked

    def sentence(
        text: str, start: int, role: Role, inherited: list[int], before: str, row: DraftRow | None = None
    ) -> Sentence:
        # Out of its block, a line of code looks as if it cited something.
        own = [number for number in cited(text) if number in marked or role == "heading"]
        resting = [pages[number] for number in own or inherited if number in pages]
        words, head = row or (text, "")
        return Sentence(text, start, words_of(words), role, own, resting, before, setting, head)

    found = [sentence(title, 0, "heading", everything, "")]
    for paragraph in _paragraphs(body):
        before = ""
        for (start, end), role, row in paragraph.sentences:
            inherited = everything if cites_all or role == "heading" else paragraph.cites
            found.append(sentence(body[start:end], start, role, inherited, before, row))
            if any(map(str.isalnum, found[-1].words)):
                before = found[-1].words
    return found


def _paragraphs(body: str) -> Iterator[_Paragraph]:
    """A list or a table is one paragraph with the sentence that leads into it."""
    paragraph, previous, in_references = _Paragraph(), 0, False
    role: Role = "sentence"
    roles, rows, line_number = _roles(body), rows_of(body), 0
    for start, end in sentence_spans(body):
        if start < previous:
            continue
        breaks = body.count("\n", previous, start)
        line_number += breaks
        if row := rows.get(line_number):  # One claim, however many sentences its cells have.
            end += len(body[end : end + LONGEST_SENTENCE].partition("\n")[0].rstrip())
        text = body[start:end]
        if breaks or not previous:
            line = body[start : start + 300].partition("\n")[0].strip()
            was_heading = role == "heading"
            role = "heading" if _HEADING.match(line) else roles.get(line_number, "sentence")
            if _REFERENCES.fullmatch(line) or (in_references and _REFERENCE.match(line)):
                role = "reference"
            in_references = role == "reference"
            if was_heading or role in ("heading", "reference") or (breaks > 1 and not _ITEM.match(line)):
                yield paragraph
                paragraph = _Paragraph()
        paragraph.sentences.append(((start, end), "reference" if offers_reading(text) else role, row))
        paragraph.cites += [number for number in cited(text) if number not in paragraph.cites]
        previous = end
    yield paragraph


def _roles(body: str) -> dict[int, Role]:
    """Of the lines that a reader is shown as a heading or a quotation."""
    roles: dict[int, Role] = {}
    for block in walk(parse(body)):
        if block.tag == "blockquote":
            roles |= dict.fromkeys(block.lines, "quotation")
        # A paragraph with a rule right under it is shown as a heading, but still needs its citations.
        elif block.is_heading and (len(block.lines) == 1 or not is_sentence(without_citations(block.text))):
            roles |= dict.fromkeys(block.lines, "heading")
    return roles
