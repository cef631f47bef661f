"""Source text, a paragraph a line."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from byline.text.citations import MARK, without_citations
from byline.text.passages import is_sentence
from byline.text.scripts import count_wide, join
from byline.text.tables import tables_in

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ud800-\udfff\ufeff\ufffe\uffff]")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")  # In text saved from a terminal.
_ACCENTED = re.compile(".[\u0300-\u036f\u3099\u309a]+")
_SPACES = re.compile(r"[^\S\u3000]{2,}|[^\S \u3000]")
_NOTE = re.compile(r" ?\[(?:(?:note|注釈?) ?\d{1,3}|edit|citation needed|編集|要出典)\]")
_MARK = re.compile(MARK)

_HEADING = re.compile(r"#{1,6} ")
_ITEM = re.compile(
    r"\s*(?:[-*–] |[>•・●○■□◆◇▪※①-⑳【]|\(?\d{1,2}[.)] |[(（](?:\d{1,2}）|注|[ア-ン][)）])"
    r"|第?[０-９]{1,2}(?: |．(?!\d)))|\u3000"
)
_ROW = re.compile(r"\S\t|\||[\d%] +[-+$¥€£△▲]?\d[\d,.]*%?$")
_GAP = re.compile(r"[^\s.?!。？！](?: {4,}|\u3000{2,})\S")  # Between cells, or a label and its value.
_PUNCTUATION = re.compile("[、。，．！？「」]|[,.] ")
_FIELD = re.compile(r"[A-Z][\w -]{0,20}: |\w{1,10}：")
_NARROWEST, _WIDEST = 24, 160  # Columns at which text is wrapped. A Japanese character takes two.
_NEARBY = 3
_FULL = 0.75


def tidy(text: str) -> str:
    """No empty lines, and no footnote marks, which a model would copy as if they were our citations."""
    return "\n".join(filter(None, tidy_lines(text)))


def tidy_lines(text: str) -> list[str]:
    """One for each line of `text`, which may be left empty. Spaces that align a table are kept."""
    aligned = _table_lines(text) if "\t" in text or "  " in text or "\u3000" in text else ()
    return [
        _without_marks(visible(line)).rstrip() if at in aligned else source_line(line)
        for at, line in enumerate(text.splitlines())
    ]


def _table_lines(text: str) -> set[int]:
    return {at for table in tables_in(text) for at in table.lines}


def visible(text: str) -> str:
    text = _INVISIBLE.sub("", _COLOUR.sub("", text)).replace("\xa0", " ")
    if unicodedata.is_normalized("NFC", text):
        return text
    # A Mac may save が as two characters. NFC on the whole text would also respell some names in kanji.
    return _ACCENTED.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), text)


def single_spaced(text: str) -> str:
    return _SPACES.sub(" ", text).strip()


def source_line(text: str) -> str:
    return _without_marks(single_spaced(visible(text))).strip()


def _without_marks(text: str) -> str:
    text = without_citations(_NOTE.sub("", text))
    # Taking the inner mark out of [1[2]] leaves another.
    return _MARK.sub(lambda mark: f"({mark[0][1:-1]})", text)


def as_markdown(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(single_spaced, paragraphs)))


def unwrapped(lines: Sequence[str]) -> str:
    """Rejoins the lines that a margin broke. Headings, list items and the rows of a table stay apart."""
    return "\n".join(join(paragraph) for paragraph in _paragraphs([line.rstrip() for line in lines]))


def _paragraphs(lines: Sequence[str]) -> Iterator[list[str]]:
    widths = [len(line) + count_wide(line) for line in lines]
    aligned = _table_lines("\n".join(lines))
    paragraph: list[str] = []
    for at, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=False)):
        paragraph.append(line if at in aligned else line.strip())
        margin = max(widths[max(0, at - _NEARBY) : at + _NEARBY + 1])
        is_full = max(_NARROWEST, _FULL * margin) <= widths[at] <= _WIDEST
        is_row = at in aligned or at + 1 in aligned or _GAP.search(line) or _GAP.search(following)
        if is_row or not (line and following and runs_on(line, following, is_full)):
            yield from [paragraph] if _is_prose("".join(paragraph)) else ([each] for each in paragraph)
            paragraph = []


def _is_prose(text: str) -> bool:
    """Japanese has no small letters to show that a line runs on. The lines of a letterhead have no stops."""
    return not count_wide(text) or bool(_PUNCTUATION.search(text))


def runs_on(line: str, following: str, is_full: bool) -> bool:
    if _ITEM.match(following) or _FIELD.match(following) or _HEADING.match(line) or _HEADING.match(following):
        return False
    if _MARK.match(following):  # A citation that the margin pushed over, or the next in a list of sources.
        return is_full and not _MARK.match(line)
    if _ROW.search(line[-_WIDEST:]) and _ROW.search(following[-_WIDEST:]):
        return False
    if line.endswith((",", "、", "，")) or (following.lstrip()[0].islower() and " " in line.strip()):
        return True
    return is_full and not is_sentence(source_line(line))
