"""The lines that a list of sources is made of: its heading, and the label that opens each entry."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from byline.audit.links import LINK, label_of

SOURCES_HEADING = (
    r"(?:(?:key|main|primary|selected|cited|list of|data|web|(?:notes|links) (?:and|&)) )?"
    r"(?:sources?|references?|citations?|bibliography)"
    r"(?: (?:list|links|urls|cited|consulted|used(?: in th\w+ \w+)?"
    r"|(?:and|&) (?:references|sources|citations|notes|links|further reading)))?"
    r"|works? (?:cited|consulted)|literature cited|(?:foot|end) ?notes"
    r"|(?:主な|主要)?(?:出典|出所|典拠|情報源|ソース|脚注|引用元?"
    r"|(?:参考|参照|引用)(?:文献|資料|情報|リンク|サイト|記事|元|url)?)"
    r"(?: ?・ ?\w{2,4})?(?:一覧|リスト)?"
    r"|参考来源|참고 ?문헌|références|bibliographie|quellen|referencias|fuentes"
)
_READING_HEADING = (
    r"(?:further|related|recommended|additional|suggested|useful|more) (?:reading|links|articles|resources)"
    r"|see also|(?:read|learn) more|sources read but not used.*"
    r"|関連(?:記事|リンク|情報|ページ)|あわせて読みたい"
    r"|詳細情報|(?:さらに|もっと)詳しく.{0,8}"
)
_COPILOTS_HEADING = r"source: conversation with .*|ソース: ?\w+ ?との会話.*"
_HEADING = re.compile(
    rf"[\W_\d]*(?:{SOURCES_HEADING}|{_COPILOTS_HEADING}|(?P<reading>{_READING_HEADING}))"
    r"(?: ?\([^()]{1,30}\))?[\W_]*"
)
_LONGEST_HEADING = 80

_LABEL = (
    r"\[?(?:\\?[\[［【(（]|<sup>|\| *\[?)(?:[\^SR※*注]|(?i:source|ref) |出典)?"
    r"(?P<enclosed>\d{1,3})\^?(?:†[^】]*)?"
    r"(?:\]? *\||\\?[\]］】)）]|</sup>)"
    r"|(?P<raised>[⁰¹²³⁴-⁹]{1,3})|(?:[※＊注]|\\?\*|Source |出典)(?P<noted>\d{1,3})(?!\d)[.):：）]?"
    r"|(?P<number>\d{1,3})(?:\\?[.)．:：）](?!\d)| (?=.{0,300}https?:))"
)
_OPENING = re.compile(rf"[> ]*(?P<bullet>[-+•・] *|\* +)?(?:<a [^<>]*></a>)?(?:\*\*)?(?P<label>{_LABEL})?")
_LABEL_WITHIN = re.compile(rf"(?:(?<=\s)|(?=[\[(]))(?P<label>{_LABEL})")
_ACCESSED = re.compile(r"(?:accessed [\w ,]{6,20}, |にアクセス、 ?)$")
_LONGEST_TAIL = 40  # Characters after an entry's address, such as the date on which it was read.


@dataclass(frozen=True)
class Opening:
    """How a line begins. `style` is its label without the number, and `words` are what follows."""

    number: str
    style: str
    has_bullet: bool
    words: str

    @property
    def is_mark(self) -> bool:
        """Whether the label is like `[1]` or `※1`, which no ordinary numbered list has."""
        return bool(self.number) and not re.fullmatch(r"\\?[.)．:：） ]|\|.*", self.style)


def opening_of(line: str) -> Opening:
    found = _OPENING.match(line)
    assert found
    # The label may itself be a link, which then belongs to the words.
    is_linked = found["label"] and LINK.match(line, found.start("label"))
    words = line[found.start("label") if is_linked else found.end() :]
    return Opening(*_number_and_style(found), bool(found["bullet"]), words)


def heading_of(line: str) -> Literal["sources", "reading"] | None:
    name = unicodedata.normalize("NFKC", line).lower().strip()
    found = _HEADING.fullmatch(name) if len(name) <= _LONGEST_HEADING else None
    return found and ("reading" if found["reading"] else "sources")


def one_entry_a_line(lines: Iterable[str]) -> Iterator[str]:
    """Word, PDF and wrapped text may have run the lines of a list together."""
    latest = ("0", "")
    for line in lines:
        opening, start = opening_of(line), 0
        latest = (opening.number, opening.style) if opening.number else latest
        for label in _LABEL_WITHIN.finditer(line) if "://" in line else ():
            number, style = _number_and_style(label)
            is_next = (str(int(number) - 1), style) == latest and _ends_in_address(
                line[start : label.start()]
            )
            is_first = number == "1" and not opening.number and heading_of(line[: label.start()][:100])
            if (is_next or (is_first and not line.startswith("(", label.end()))) and LINK.search(
                line, label.start()
            ):
                yield line[start : label.start()]
                start, latest = label.start(), (number, style)
        yield from _parted_after_addresses(line[start:])


def _parted_after_addresses(line: str) -> Iterator[str]:
    """Gemini's entries lose their numbers when they are copied, but each ends in "accessed …, address"."""
    ends = [link.end() for link in LINK.finditer(line) if _ACCESSED.search(line[: link.start()][-40:])]
    for start, end in zip([0, *ends[:-1]], [*ends[:-1], len(line)], strict=True):
        yield line[start:end].lstrip() if start else line[:end]


def _number_and_style(label: re.Match[str]) -> tuple[str, str]:
    digits = label["enclosed"] or label["raised"] or label["noted"] or label["number"] or ""
    return unicodedata.normalize("NFKC", digits), (label["label"] or "").replace(digits, "")


def _ends_in_address(text: str) -> bool:
    return any(
        len(text) - link.end() <= _LONGEST_TAIL and not label_of(link).strip("\\[]").isdecimal()
        for link in LINK.finditer(text)
    )
