"""A table of contents in Word: a real field, which Word can update, filled in with links to the headings."""

from collections.abc import Mapping

from docx.document import Document
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt
from docx.text.paragraph import Paragraph

from byline.render.docx_styles import CONTENTS_ENTRY, CONTENTS_HEADING

# First-rank headings, as links. Only Word knows where its pages break, so there are no page numbers.
_FIELD = r' TOC \o "1-1" \h \n '


def add_contents(document: Document, heading: str, entries: Mapping[int, str]) -> None:
    """Each entry leads to the `bookmark` of its number."""
    document.add_paragraph(heading, CONTENTS_HEADING)
    for place, (number, words) in enumerate(entries.items()):
        paragraph = document.add_paragraph(style=CONTENTS_ENTRY)
        if not place:
            _mark_field(paragraph, "begin")
            instruction = OxmlElement("w:instrText", {qn("xml:space"): "preserve"})
            instruction.text = _FIELD
            paragraph.add_run()._r.append(instruction)
            _mark_field(paragraph, "separate")
        link = OxmlElement("w:hyperlink", {qn("w:anchor"): _name(number)})
        link.append(paragraph.add_run(words, "Hyperlink")._r)
        paragraph._p.append(link)
    _mark_field(paragraph, "end")
    paragraph.paragraph_format.space_after = Pt(16)


def bookmark(paragraph: Paragraph, number: int) -> None:
    id = {qn("w:id"): str(number)}
    paragraph._p.get_or_add_pPr().addnext(OxmlElement("w:bookmarkStart", id | {qn("w:name"): _name(number)}))
    paragraph._p.append(OxmlElement("w:bookmarkEnd", id))


def _mark_field(paragraph: Paragraph, part: str) -> None:
    paragraph.add_run()._r.append(OxmlElement("w:fldChar", {qn("w:fldCharType"): part}))


def _name(number: int) -> str:
    return f"_Toc{number:06}"
