"""A PDF's text. It stays undated: its metadata tells when the file was made, not when it was published."""

import threading
from contextlib import closing

import pypdfium2

from byline.readers import Document, Unreadable
from byline.readers.head import heading_of
from byline.source import Source
from byline.text.paragraphs import as_markdown, unwrapped
from byline.text.scripts import count_wide

_PDFIUM = threading.Lock()  # It is not thread-safe, even across documents.


def read(document: Document) -> Source:
    title, text = _title_and_text(document)
    return Source(text, title=title or heading_of(text))


def draft(document: Document) -> str:
    _, text = _title_and_text(document)
    return ("# " if heading_of(text) else "") + as_markdown(text.splitlines())


def _title_and_text(document: Document) -> tuple[str, str]:
    with _PDFIUM, closing(_open(document.body)) as pdf:
        title = pdf.get_metadata_value("Title")
        lines = [line for page in pdf for line in _lines(page)]
    text = unwrapped(lines)
    if not text.strip():
        raise Unreadable("a PDF with no text; a scan needs OCR first")
    return title, text


def _open(body: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(body)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise Unreadable("locked with a password" if is_locked else "damaged, or not a PDF") from error


def _lines(page: pypdfium2.PdfPage) -> list[str]:
    with closing(page), closing(page.get_textpage()) as text:
        whole: str = text.get_text_range()
        return _columns(page, text) if count_wide(whole) and _is_vertical(text) else whole.splitlines()


def _is_vertical(text: pypdfium2.PdfTextPage) -> bool:
    boxes = map(text.get_rect, range(text.count_rects()))
    sizes = [(right - left, top - bottom) for left, bottom, right, top in boxes]
    down = sum(height for width, height in sizes if height > 3 * width)
    return bool(down > sum(width for width, _ in sizes))


def _columns(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage) -> list[str]:
    """In the order in which they were set. PDFium sorts them from the left, which reads backwards."""
    columns: list[str] = []
    last_left = last_right = 0.0
    for run in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT], textpage=text):
        left, _, right, _ = run.get_bounds()
        if not columns or right < last_left or left > last_right:
            columns.append("")
            last_left, last_right = left, right
        last_left, last_right = min(left, last_left), max(right, last_right)
        columns[-1] += run.extract()
    return columns
