"""What a link does in its sentence: it names a source, carries words of the claim, or offers more to read."""

import re
from collections.abc import Callable, Iterable, Sequence

from byline.audit.links import LINK, is_whole_sentence, label_of, target_of
from byline.audit.list_lines import SOURCES_HEADING
from byline.source import is_web, site_of
from byline.text.citations import offers_reading
from byline.text.scripts import HIRAGANA
from byline.text.sentences import sentence_spans

# Until all are found, each citation stands in the text as one private-use character. So do links and code.
FIRST_CITATION, FIRST_KEPT = 0xF0000, 0x100000
FOUND = "[\U000f0000-\U000ffffd]"
_KEPT = "[\U00100000-\U0010fffd]"

_EMPTY_LABEL = re.compile(
    r"(?:\\?\[\d{1,3}\\?\])+|\W*(?:(?:source|link|ref|reference|citation|出典|参考|ソース|リンク) ?\d*)?\W*"
    r"|oai_citation.*|\\?\[.{1,60}\]|.{1,60}[^\s+] ?\+\d{1,2}(?:\D.*\+\d{1,2})?",
    re.IGNORECASE,
)
_DOMAIN = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?:/\S*)?")
_PAGE_TITLE = re.compile(r"\S [-|–—] \w|\w ?｜ ?\w|(?:\.\.\.|…)$")
_LED_INTO = re.compile(
    r"(?:\b(?:to|by|on|at|of|from|in|is|was|are|were|the|an?|its|with|for|as|and|or|per|than|says|said) "
    r"|[$€£¥はがをのに])$"
)
_CLAUSE_ENDS = re.compile(rf" ?(?:[.,;:!?。、|\[]|$|{_KEPT}|{FOUND})")

INTRODUCED = rf"(?i:{SOURCES_HEADING}|see|via|cf\.)[*_]*[:：]?[*_]* ?"
BETWEEN = r"(?:[,;、，・|/ ]|and )*"
_ONLY_LINKS = rf"(?:{_KEPT}(?:, ?\d{{4}})?{BETWEEN})+"
_SOURCE_IS = rf"(?i:{SOURCES_HEADING})[*_]*[:：]"
_NAMED = r"(?:(?![.。] ?[^\W\d])[^()（）%％$]){0,150}?"  # A name, a title or a date, and no next sentence.
_SAID_TO_BE_SOURCES = (
    re.compile(rf"[(（] ?{_SOURCE_IS}({_NAMED}{_KEPT}{_NAMED})[.。]?[)）]"),
    re.compile(rf"(?:^[-+*>_ ]*|(?<=[.!?。]) *[*_]*){_SOURCE_IS}({_NAMED}{_KEPT}{_NAMED})[.。*_]*(?= *$)"),
)
_SET_APART = (
    re.compile(
        rf"[(（\[] ?(?:{INTRODUCED}|(?:[A-Z][\w&]* ?){{1,4}}(?:, \d{{4}})?[,:] )?({_ONLY_LINKS})[)）\]]"
    ),
    re.compile(rf" [-–—] ({_ONLY_LINKS})$"),
    re.compile(rf"(?<=[^|\s] \|) *({_ONLY_LINKS})(?=\| *$)"),  # Alone in a row's last cell.
    re.compile(rf"^({_ONLY_LINKS})$"),
    re.compile(
        rf"(?:(?<=[.!?。！？])|(?<=[.!?。][\"”」*)])|(?<=[.!?。]\*\*)|(?<={FOUND}))"
        rf" ?((?:{_KEPT}[, ]*)*{_KEPT})"
        rf"(?= *$| +[^\sa-z{HIRAGANA}]| *\||[^\x00-\x7f{HIRAGANA}、。・（）’\U000f0000-\U0010fffd])"
    ),
)


def mark_links(
    line: str, kept: Sequence[re.Match[str]], cite: Callable[[str, str], str], cites_by_name: bool
) -> str:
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
        may_be_claim = group.re in _SET_APART
        if not all(link and not (may_be_claim and _says_something(link)) for link in links):
            return group[0]
        return "".join(mark_of(link) for link in links if link) + "".join(re.findall(FOUND, group[1]))

    def after_its_words(found: re.Match[str]) -> str:
        if not (link := link_of(found[0])):
            return found[0]
        is_name = (cites_by_name or _is_site_name(link)) and _trails(link, found)
        return ("" if is_name or _is_empty(link) else label_of(link)) + mark_of(link)

    for pattern in (*_SAID_TO_BE_SOURCES, *_SET_APART):
        line = pattern.sub(in_place_of, line)
    for start, end in reversed(sentence_spans(line)):
        if not offers_reading(restored(line[start:end], kept)):
            line = line[:start] + re.sub(_KEPT, after_its_words, line[start:end]) + line[end:]
    return line


def cites_by_name(lines: Iterable[str]) -> bool:
    """Whether its way to cite is "It sank [Gazette](…)." Just one such link may be the sentence's object."""
    links = [link for line in lines for link in LINK.finditer(line) if not _is_empty(link)]
    names = sum(_trails(link, link) for link in links)
    return names >= 3 and names >= 0.75 * len(links)


def restored(text: str, kept: Sequence[re.Match[str]]) -> str:
    """A link's words may hold code."""
    return re.sub(_KEPT, lambda found: restored(kept[ord(found[0]) - FIRST_KEPT][0], kept), text)


def is_led_into(before: str) -> bool:
    """Whether the sentence would break off without the words that follow."""
    return bool(_LED_INTO.search(before))


def _trails(link: re.Match[str], place: re.Match[str]) -> bool:
    """Whether it is a name after a clause that is whole without it."""
    before, label = place.string[max(0, place.start() - 20) : place.start()], label_of(link)
    is_name = _is_site_name(link) or not (label[:1].islower() or re.search(rf"\d|[{HIRAGANA}]$", label))
    follows_words = re.search(rf"(?:\w\W?|{_KEPT}|{FOUND}|\)) ?$", before) and not is_led_into(before)
    return bool(is_name and follows_words and _CLAUSE_ENDS.match(place.string, place.end()))


def _is_empty(link: re.Match[str]) -> bool:
    return bool(_EMPTY_LABEL.fullmatch(label_of(link)))


def _is_site_name(link: re.Match[str]) -> bool:
    label = label_of(link)
    return bool(_DOMAIN.fullmatch(label)) or label in site_of(target_of(link)).split(".")


def _says_something(link: re.Match[str]) -> bool:
    """Words with a figure or a full stop of their own are a claim, and must not vanish with their link."""
    label = label_of(link)
    if _is_empty(link) or _PAGE_TITLE.search(label):
        return False
    return is_whole_sentence(label) or bool(re.search(r"\d ?[%％円人倍]|[$€£¥]\d|^[a-z]+ .*\d", label))
