"""What a link does in its sentence: it names a source, carries words of the claim, or offers more to read."""

import re
from collections.abc import Callable, Sequence

from byline.audit.links import LINK, label_of, target_of
from byline.audit.references import SOURCES_HEADING
from byline.source import is_web, site_of
from byline.text.citations import offers_reading
from byline.text.sentences import sentence_spans

# Until all are found, each citation stands in the text as one private-use character. So do links and code.
FIRST_CITATION, FIRST_KEPT = 0xF0000, 0x100000
FOUND = "[\U000f0000-\U000ffffd]"
_KEPT = "[\U00100000-\U0010fffd]"

_EMPTY_LABEL = re.compile(
    r"(?:\\?\[\d{1,3}\\?\])+|"
    r"\W*(?:(?:source|link|ref|reference|citation|出典|参考|ソース|リンク) ?\d*)?\W*|https?\\?://\S+|oai_citation.*"
    r"|.{1,40}[^\s+]\+\d{1,2}",
    re.IGNORECASE,
)
_DOMAIN = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?:/\S*)?(?: ?\+\d+)?")
INTRODUCED = rf"(?i:{SOURCES_HEADING}|see|via|cf\.)[*_]*[:：]?[*_]* ?"
BETWEEN = r"(?:[,;、，・|/ ]|and )*"
_ONLY_LINKS = rf"(?:{_KEPT}(?:, ?\d{{4}})?{BETWEEN})+"
_IN_BRACKETS = re.compile(rf"[(（\[] ?(?:{INTRODUCED})?({_ONLY_LINKS})[)）\]]")
_AFTER_THE_STOP = re.compile(
    rf"(?:(?<=[.!?。！？])|(?<=[.!?。][\"”」*)])|(?<=[.!?。]\*\*)|(?<={FOUND})) ?((?:{_KEPT}[, ]*)*{_KEPT})"
    r"(?= *$| +[^\sa-z]| *\|)"
)
_AS_A_SOURCE = re.compile(
    r"(?:^[-+*>_ ]*|(?<=[.!?。]) *[*_]*)"
    rf"(?i:{SOURCES_HEADING})[*_]*[:：][*_]* ?({_ONLY_LINKS})[.。*_]*(?= *$)"
)
_AFTER_A_DASH = re.compile(rf" [-–—] ({_ONLY_LINKS})$")
_ALONE_IN_A_CELL = re.compile(rf"(?<=[^|\s] \|) *({_ONLY_LINKS})(?=\| *$)")


def mark_links(line: str, kept: Sequence[re.Match[str]], cite: Callable[[str, str], str]) -> str:
    """A link that only names its source gives way to a mark. One within a sentence keeps its words.

    `kept` has the links that the line's stand-ins stand for. `cite` gives the mark for an address and a name.
    """

    def link_of(character: str) -> re.Match[str] | None:
        found = kept[ord(character) - FIRST_KEPT]
        return found if found.re is LINK and not found["picture"] and is_web(target_of(found)) else None

    def mark_of(link: re.Match[str]) -> str:
        return cite(target_of(link), "" if _is_empty(link) else label_of(link))

    def in_place_of(group: re.Match[str]) -> str:
        links = [link_of(character) for character in re.findall(_KEPT, group[1])]
        if not all(link and not _says_something(label_of(link)) for link in links):
            return group[0]
        return "".join(mark_of(link) for link in links if link)

    def after_its_words(found: re.Match[str]) -> str:
        if not (link := link_of(found[0])):
            return found[0]
        before = found.string[: found.start()][-20:]
        is_name = (
            _is_site_name(link) and re.search(r"\w\W? $|[^\x00-\x7f]$", before) and not is_led_into(before)
        )
        return ("" if is_name or _is_empty(link) else label_of(link)) + mark_of(link)

    for pattern in (_AS_A_SOURCE, _IN_BRACKETS, _AFTER_A_DASH, _ALONE_IN_A_CELL, _AFTER_THE_STOP):
        line = pattern.sub(in_place_of, line)
    for start, end in reversed(sentence_spans(line)):
        if not offers_reading(restored(line[start:end], kept)):
            line = line[:start] + re.sub(_KEPT, after_its_words, line[start:end]) + line[end:]
    return line


def restored(text: str, kept: Sequence[re.Match[str]]) -> str:
    """A link's words may hold code."""
    return re.sub(_KEPT, lambda found: restored(kept[ord(found[0]) - FIRST_KEPT][0], kept), text)


def _is_empty(link: re.Match[str]) -> bool:
    return bool(_EMPTY_LABEL.fullmatch(label_of(link)))


def _is_site_name(link: re.Match[str]) -> bool:
    label = label_of(link)
    return bool(_DOMAIN.fullmatch(label)) or label == site_of(target_of(link)).rpartition(".")[0]


def is_led_into(before: str) -> bool:
    """Whether the sentence would break off without the words that follow."""
    return bool(
        re.search(r"(?:\b(?:to|by|on|at|of|from|in|is|was|are|were|the|says|said) |[$€£¥はが])$", before)
    )


def _says_something(label: str) -> bool:
    """Words with a figure or a full stop of their own are a claim, and must not vanish with their link."""
    if _EMPTY_LABEL.fullmatch(label):
        return False
    return bool(re.search(r"\d ?[%％円人倍]|[$€£¥]\d|^[a-z]+ .*\d|。$|(?: [a-z]+){2}.*\w\.$", label))
