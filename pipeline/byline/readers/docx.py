"""A Word document's paragraphs and tables, as they read with tracked changes accepted."""

from collections.abc import Iterator
from io import BytesIO
from zipfile import BadZipFile, ZipFile

import docx
from docx.document import Document as Word
from docx.oxml.ns import qn
from lxml.etree import _Element as Element

from byline.readers import Document, Unreadable
from byline.readers.text import heading_of
from byline.source import Source
from byline.text.paragraphs import as_markdown

_MOST_UNPACKED_MB = 100
# Furigana, text moved elsewhere or deleted, and the second copy of a text box.
_UNSEEN = ".//w:rt | .//w:moveFrom | .//w:del | .//*[local-name() = 'Fallback']"
_LEVELS = {"title": 1} | {f"heading {level}": level for level in range(1, 7)}
_OUR_NOTICE = "byline notice"  # The style of what the check said of an earlier draft.
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}


def read(document: Document) -> Source:
    word = _open(document)
    text = "\n".join(words for _, words in _paragraphs(word.element.body))
    # The title among the properties is often a template's.
    return Source(text, title=heading_of(text) or word.core_properties.title)


def draft(document: Document) -> str:
    word = _open(document)
    # A style's id is in the language of the Word that saved it. Its name is not.
    names = {style.style_id: (style.name or "").lower() for style in word.styles}
    paragraphs = ((names.get(style, ""), words) for style, words in _paragraphs(word.element.body))
    return as_markdown(
        f"{'#' * level} {words}" if (level := _LEVELS.get(style)) and words.strip() else words
        for style, words in paragraphs
        if style != _OUR_NOTICE
    )


def _open(document: Document) -> Word:
    try:
        with ZipFile(BytesIO(document.body)) as parts:
            unpacked = sum(part.file_size for part in parts.infolist())
    except BadZipFile as error:
        raise Unreadable("damaged, locked with a password, or not a docx file") from error
    if unpacked > _MOST_UNPACKED_MB * 2**20:
        raise Unreadable(f"over {_MOST_UNPACKED_MB} MB unpacked")
    word = docx.Document(BytesIO(document.body))
    for unseen in word.element.xpath(_UNSEEN):
        unseen.getparent().remove(unseen)
    return word


def _paragraphs(element: Element) -> Iterator[tuple[str, str]]:
    """Style and words. python-docx's own `paragraphs` leaves out insertions, controls and text boxes."""
    for child in element:
        if child.tag == qn("w:p"):
            yield child.style or "", _words(child)
        elif child.tag == qn("w:tr"):
            cells = child.xpath("./w:tc | ./w:sdt/w:sdtContent/w:tc")
            texts = (" ".join(words for _, words in _paragraphs(cell)) for cell in cells)
            yield "", " | ".join(texts).replace("\n", " ")
        else:
            yield from _paragraphs(child)


def _words(element: Element) -> str:
    if element.tag == qn("w:t"):
        return element.text or ""
    inner = "".join(f"\n{_words(child)}\n" if child.tag == qn("w:p") else _words(child) for child in element)
    return _CHARACTERS.get(element.tag, inner)
