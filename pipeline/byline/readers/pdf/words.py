"""The words that a page shows, each with its place, in the order in which they were drawn."""

import math
import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from ctypes import addressof, c_double, c_int, create_string_buffer
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, PdfPage, PdfTextPage, raw

from byline.readers.pdf.shapes import Box, Rule, Shapes, box_of, is_white, shapes_of
from byline.readers.symbols import in_font, is_private

UNKNOWN = "\ufffd"
# For text that runs right, up, left and down: from the page's coordinates to the reader's.
_UPRIGHT = (PdfMatrix(1, 0, 0, -1), PdfMatrix(0, 1, 1, 0), PdfMatrix(-1, 0, 0, 1), PdfMatrix(0, -1, -1, 0))
_SPACES = frozenset((0x20, 0x09, 0xA0, 0x3000))
_BREAKS = frozenset((0x0A, 0x0D))
_HYPHEN_AT_LINE_END = 0x02
_SAMPLES = 15
_SMALLEST = 1.5  # Points.
# Browsers print some kanji as the radicals that look like them.
_RADICAL = re.compile("[\u2f00-\u2fdf]")
_LEADER = re.compile(r"[.．·・_]{4,}|[…‥]{2,}")


class _Font(NamedTuple):
    """`turn` counts right angles from the usual direction of text, and is None for a slant."""

    name: str
    size: float
    turn: int | None
    is_invisible: bool
    is_white: bool


@dataclass(slots=True)
class Word:
    """Letters that touch. `y` is their baseline, and `edges` has where each of them ends."""

    text: str
    left: float
    y: float
    size: float
    edges: list[float]
    after_space: bool = False
    link: str = ""

    @property
    def right(self) -> float:
        return self.edges[-1]

    def part(self, start: int, end: int, link: str) -> "Word":
        left, after_space = (self.edges[start - 1], False) if start else (self.left, self.after_space)
        return Word(self.text[start:end], left, self.y, self.size, self.edges[start:end], after_space, link)

    def centres(self) -> list[float]:
        return [(left + right) / 2 for left, right in zip([self.left, *self.edges], self.edges, strict=False)]


@dataclass
class Content:
    """`sideways` is the text that is turned against the rest of the page."""

    box: Box
    shapes: Shapes
    words: list[Word] = field(default_factory=list)
    sideways: str = ""


def content_of(page: PdfPage, text: PdfTextPage, *, with_links: bool) -> Content:
    fonts = _Fonts(text)
    count = text.count_chars()
    turns = Counter(fonts.at(at).turn for at in range(0, count, max(1, count // _SAMPLES)))
    turn = max(range(4), key=lambda turn: turns[turn])
    upright = _UPRIGHT[turn]
    content = Content(box_of(upright, *page.get_bbox()), shapes_of(page, upright))
    drawn = list(_words(text, fonts, upright))
    # The text that OCR lays over a scan is invisible too.
    is_scan = sum(picture.area for picture in content.shapes.pictures) > content.box.area / 2
    for word, font in drawn:
        if (font.is_invisible and not is_scan) or not _can_be_seen(word, font, content):
            continue
        if font.turn == turn:
            content.words += _without_leaders(word)
        elif font.turn is not None:  # What slants is a watermark.
            content.sideways += " " * word.after_space + word.text
    content.words = _unstruck(content.words, [*content.shapes.across, *_strikeouts(page, upright)])
    if with_links and (links := list(_links(page, upright))):
        content.words = [part for word in content.words for part in _linked(word, links)]
    return content


class _Fonts:
    def __init__(self, text: PdfTextPage) -> None:
        self._text = text.raw
        self._by_object: dict[int, _Font] = {}

    def at(self, index: int) -> _Font:
        if not (item := raw.FPDFText_GetTextObject(self._text, index)):
            return _Font("", 0, None, False, False)
        if (address := addressof(item.contents)) not in self._by_object:
            self._by_object[address] = self._read(index, item)
        return self._by_object[address]

    def _read(self, index: int, item: Any) -> _Font:
        matrix, name = raw.FS_MATRIX(), create_string_buffer(128)
        raw.FPDFText_GetMatrix(self._text, index, matrix)
        raw.FPDFText_GetFontInfo(self._text, index, name, len(name), None)
        size = raw.FPDFText_GetFontSize(self._text, index)
        turns = math.atan2(matrix.b * size, matrix.a * size) / (math.pi / 2)
        mode = raw.FPDFTextObj_GetTextRenderMode(item)
        return _Font(
            name.value.decode("latin-1"),
            abs(size) * math.hypot(matrix.c, matrix.d),
            round(turns) % 4 if abs(turns - round(turns)) < 0.1 else None,
            mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
            mode == raw.FPDF_TEXTRENDERMODE_FILL and is_white(item),
        )


def _words(text: PdfTextPage, fonts: _Fonts, upright: PdfMatrix) -> Iterator[tuple[Word, _Font]]:
    """This loop runs once for each character of a document, so it calls as little as it can."""
    handle, rect, x, y = text.raw, raw.FS_RECTF(), c_double(), c_double()
    a, b, c, d, _, _ = upright.get()
    drawn: list[tuple[Word, _Font]] = []
    unmapped: dict[str, list[tuple[Word, int]]] = defaultdict(list)
    word: Word | None = None
    after_space, last_line = False, (0.0, 0.0)
    for at in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, at)
        if code in _SPACES or code in _BREAKS:
            word, after_space = None, after_space or code in _SPACES
            continue
        raw.FPDFText_GetLooseCharBox(handle, at, rect)
        left, right = a * rect.left + c * rect.bottom, a * rect.right + c * rect.top
        if right < left:
            left, right = right, left
        line = (rect.bottom, rect.top) if a else (rect.left, rect.right)
        letter = "-" if code == _HYPHEN_AT_LINE_END else chr(code) if code < 0x110000 else UNKNOWN
        if word and line == last_line and word.left - 0.1 <= left < word.edges[-1] + 0.15 * word.size:
            word.text += letter
            word.edges.append(right)
        else:
            font, last_line = fonts.at(at), line
            raw.FPDFText_GetCharOrigin(handle, at, x, y)
            # A font of drawn glyphs may state any size.
            height = abs(line[1] - line[0])
            size = font.size if height / 4 < font.size < height * 4 or not height else height
            word = Word(letter, left, b * x.value + d * y.value, size, [right], after_space)
            drawn.append((word, font))
            after_space = False
        if raw.FPDFText_HasUnicodeMapError(handle, at) > 0:
            unmapped[drawn[-1][1].name].append((word, len(word.text) - 1))
    for letters in unmapped.values():
        _mark_gibberish(letters)
    for word, font in drawn:
        if not word.text.isascii():
            word.text = "".join(_known(letter, font.name) for letter in word.text)
        yield word, font


def _mark_gibberish(letters: list[tuple[Word, int]]) -> None:
    """A font with no Unicode map gives the numbers of its glyphs. In old TeX fonts, those are ASCII."""
    text = "".join(word.text[at] for word, at in letters)
    if sum(map(text.count, "aeiou")) < len(text) / 4 or text.count("e") < len(text) / 20 or len(text) < 20:
        for word, at in letters:
            word.text = word.text[:at] + UNKNOWN + word.text[at + 1 :]


def _known(letter: str, font: str) -> str:
    if is_private(letter):
        letter = in_font(letter, font)
    if _RADICAL.match(letter):
        return unicodedata.normalize("NFKC", letter)
    return UNKNOWN if unicodedata.category(letter) == "Co" else letter


def _can_be_seen(word: Word, font: _Font, content: Content) -> bool:
    x, y = (word.left + word.right) / 2, word.y - word.size / 3
    if word.size < _SMALLEST or not content.box.holds(x, y):
        return False
    return not font.is_white or any(
        box.holds(x, y) for box in (*content.shapes.shaded, *content.shapes.pictures)
    )


def _without_leaders(word: Word) -> Iterator[Word]:
    """A row of dots is a gap."""
    start = 0
    for dots in _LEADER.finditer(word.text) if len(word.text) > 3 else ():
        if dots.start() > start:
            yield word.part(start, dots.start(), "")
        start = dots.end()
    if start < len(word.text):
        yield word.part(start, len(word.text), "") if start else word


def _unstruck(words: list[Word], rules: list[Rule]) -> list[Word]:
    """A line strikes text out if it runs through the middle of it, and no further."""
    by_height = sorted(words, key=lambda word: word.y)
    heights = [word.y for word in by_height]
    struck: dict[int, list[Rule]] = defaultdict(list)
    for rule in rules:
        near = by_height[bisect_left(heights, rule.at + 1) : bisect_left(heights, rule.at + 12)]
        crossed = [
            word
            for word in near
            if 0.15 < (word.y - rule.at) / word.size < 0.55
            and word.left < rule.end
            and rule.start < word.right
        ]
        covered = sum(min(word.right, rule.end) - max(word.left, rule.start) for word in crossed)
        if covered > 0.6 * (rule.end - rule.start):
            for word in crossed:
                struck[id(word)].append(rule)
    kept = []
    for word in words:
        if id(word) not in struck:
            kept.append(word)
            continue
        marks = ["-" * any(rule.start < x < rule.end for rule in struck[id(word)]) for x in word.centres()]
        for part in _parts(word, marks):
            part.text = "" if part.link else part.text  # It keeps its place, so that no gap opens.
            part.link = ""
            kept.append(part)
    return kept


def _linked(word: Word, links: list[tuple[Box, str]]) -> Iterator[Word]:
    y = word.y - word.size / 3
    near = [(box, link) for box, link in links if box.top <= y <= box.bottom]
    if not near or not word.text:
        return iter([word])
    return _parts(word, [next((link for box, link in near if box.holds(x, y)), "") for x in word.centres()])


def _parts(word: Word, links: list[str]) -> Iterator[Word]:
    start = 0
    for link, letters in groupby(links):
        end = start + len(list(letters))
        yield word.part(start, end, link)
        start = end


def _links(page: PdfPage, upright: PdfMatrix) -> Iterator[tuple[Box, str]]:
    position, link, rect = c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page.raw, position, link):
        action = raw.FPDFLink_GetAction(link)
        size = raw.FPDFAction_GetURIPath(page.pdf.raw, action, None, 0) if action else 0
        if size and raw.FPDFLink_GetAnnotRect(link, rect):
            address = create_string_buffer(size)
            raw.FPDFAction_GetURIPath(page.pdf.raw, action, address, size)
            box = box_of(upright, rect.left, rect.bottom, rect.right, rect.top)
            yield box, address.value.decode(errors="replace")


def _strikeouts(page: PdfPage, upright: PdfMatrix) -> Iterator[Rule]:
    """Those that a reviewer has added as annotations."""
    quad = raw.FS_QUADPOINTSF()
    for at in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, at)
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STRIKEOUT:
            for line in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, line, quad)
                box = box_of(upright, quad.x3, quad.y3, quad.x2, quad.y2)
                yield Rule((box.top + box.bottom) / 2, box.left, box.right)
        raw.FPDFPage_CloseAnnot(annotation)
