"""Japanese that is set in columns, from the right."""

from pypdfium2 import PdfPage, PdfTextPage, raw

from byline.text.scripts import count_wide


def is_vertical(text: PdfTextPage) -> bool:
    if not count_wide(text.get_text_range()):
        return False
    boxes = map(text.get_rect, range(text.count_rects()))
    sizes = [(right - left, top - bottom) for left, bottom, right, top in boxes]
    down = sum(height for width, height in sizes if height > 3 * width)
    # A page that is printed sideways has tall boxes too.
    is_turned = 1 < raw.FPDFText_GetCharAngle(text.raw, text.count_chars() // 2) % 3.1416 < 2
    return bool(down > sum(width for width, _ in sizes)) and not is_turned


def columns_of(page: PdfPage, text: PdfTextPage) -> list[str]:
    """In the order in which they were set. PDFium sorts them from the left, which reads backwards."""
    columns: list[str] = []
    last_left = last_right = 0.0
    for run in page.get_objects([raw.FPDF_PAGEOBJ_TEXT], textpage=text):
        left, _, right, _ = run.get_bounds()
        if not columns or right < last_left or left > last_right:
            columns.append("")
            last_left, last_right = left, right
        last_left, last_right = min(left, last_left), max(right, last_right)
        columns[-1] += run.extract()
    return columns
