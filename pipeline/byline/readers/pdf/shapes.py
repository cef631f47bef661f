"""What a page draws besides its text. Here, and in all that follows, `y` grows down the page."""

import math
from collections.abc import Iterator
from ctypes import c_float, c_int, c_uint
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, PdfPage, raw

_THICKEST_RULE = 3.5  # Points.
_MOST_SEGMENTS = 2000
_DEEPEST_FORM = 8


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Rule(NamedTuple):
    """A straight line, at one height or one distance from the left."""

    at: float
    start: float
    end: float


@dataclass
class Shapes:
    across: list[Rule] = field(default_factory=list)
    down: list[Rule] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    shaded: list[Box] = field(default_factory=list)

    def add_rule(self, box: Box) -> bool:
        """Whether the box was thin enough to be one."""
        width, height = box.right - box.left, box.bottom - box.top
        if height <= _THICKEST_RULE < width:
            self.across.append(Rule((box.top + box.bottom) / 2, box.left, box.right))
        elif width <= _THICKEST_RULE < height:
            self.down.append(Rule((box.left + box.right) / 2, box.top, box.bottom))
        return min(width, height) <= _THICKEST_RULE


def box_of(matrix: PdfMatrix, left: float, bottom: float, right: float, top: float) -> Box:
    (x0, y0), (x1, y1) = matrix.on_point(left, bottom), matrix.on_point(right, top)
    return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def is_white(item: Any) -> bool:
    red, green, blue, alpha = (c_uint() for _ in range(4))
    is_known = raw.FPDFPageObj_GetFillColor(item, red, green, blue, alpha)
    return bool(is_known) and min(red.value, green.value, blue.value) > 250


def shapes_of(page: PdfPage, upright: PdfMatrix) -> Shapes:
    shapes = Shapes()
    items = (raw.FPDFPage_GetObject(page.raw, at) for at in range(raw.FPDFPage_CountObjects(page.raw)))
    _collect(items, upright, shapes, 0)
    return shapes


def _collect(items: Iterator[Any], matrix: PdfMatrix, shapes: Shapes, depth: int) -> None:
    left, bottom, right, top = (c_float() for _ in range(4))
    for item in items:
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_TEXT or not raw.FPDFPageObj_GetBounds(item, left, bottom, right, top):
            continue
        box = box_of(matrix, left.value, bottom.value, right.value, top.value)
        if kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
            inner = (raw.FPDFFormObj_GetObject(item, at) for at in range(raw.FPDFFormObj_CountObjects(item)))
            _collect(inner, _matrix_of(item).multiply(matrix), shapes, depth + 1)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            shapes.pictures.append(box)
        elif kind != raw.FPDF_PAGEOBJ_PATH:
            shapes.shaded.append(box)
        elif not shapes.add_rule(box):
            _add_path(item, box, matrix, shapes)


def _add_path(path: Any, box: Box, matrix: PdfMatrix, shapes: Shapes) -> None:
    """One path may hold a whole grid: as lines that are stroked, or as thin strips that are filled."""
    fill, stroke = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    count = raw.FPDFPath_CountSegments(path)
    may_be_lines = count <= _MOST_SEGMENTS and (count > 5 or stroke.value)
    outlines = list(_outlines(path, count, _matrix_of(path).multiply(matrix))) if may_be_lines else []
    strips = [points for points in outlines if _is_thin(points)]
    if fill.value and not strips and not is_white(path):
        shapes.shaded.append(box)
    for points in outlines if stroke.value else strips:
        for (x0, y0), (x1, y1) in pairwise(points):
            shapes.add_rule(Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)))


def _is_thin(points: list[tuple[float, float]]) -> bool:
    sides = list(pairwise([*points, points[0]]))
    twice_the_area = abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in sides))
    return twice_the_area < _THICKEST_RULE * sum(math.dist(*side) for side in sides) and len(points) > 3


def _outlines(path: Any, count: int, matrix: PdfMatrix) -> Iterator[list[tuple[float, float]]]:
    """The runs of straight lines in a path."""
    points: list[tuple[float, float]] = []
    x, y = c_float(), c_float()
    for at in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, at)
        if points and raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            yield points
            points = []
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append(matrix.on_point(x.value, y.value))
        if raw.FPDFPathSegment_GetClose(segment):
            points.append(points[0])
    if points:
        yield points


def _matrix_of(item: Any) -> PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return PdfMatrix.from_raw(matrix)
