"""A report's lists of sources, its footnotes and its link definitions. None of them is a claim.

They are read line by line, since few exports are the Markdown that a parser would need.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from byline.audit.links import LINK, addresses_in, label_of
from byline.text.citations import cited
from byline.text.markdown import parse, plain, walk
from byline.text.passages import is_sentence

SOURCES_HEADING = (
    r"(?:(?:key|main|primary|selected|cited|list of|data) )?(?:sources?|references?|citations?|bibliography)"
    r"(?: (?:list|cited|consulted|used|(?:and|&) (?:references|sources|notes|links|further reading)))?"
    r"|works? (?:cited|consulted)|(?:foot|end) ?notes|source: conversation with .*"
    r"|(?:主な|主要)?(?:出典|出所|典拠|情報源|ソース|脚注|引用元?"
    r"|(?:参考|参照|引用)(?:文献|資料|リンク|サイト|元|url)?)"
    r"(?:・\w{2,4})?(?:一覧|リスト)?|参考来源|참고 ?문헌|références|bibliographie|quellen|referencias|fuentes"
)
_READING_HEADING = (
    r"(?:further|related|recommended|additional|suggested|more) (?:reading|links|articles|resources)"
    r"|see also|(?:read|learn) more|関連(?:記事|リンク|情報|ページ)|あわせて読みたい"
    r"|(?:さらに|もっと)詳しく.{0,8}"
)
_HEADING = re.compile(
    r"[\W_\d]*(?:"
    rf"(?P<sources>{SOURCES_HEADING})|(?P<reading>{_READING_HEADING})"
    r")(?: ?\([^()]{1,30}\))?[\W_]*"
)
_DEFINITION = re.compile(r" {0,3}\[(?P<label>[^\[\]]{1,100})\]: *(?P<text>.*)")
_ENTRY = re.compile(
    r"[> ]*(?P<bullet>[-+*•・] *)?(?:<a [^<>]*></a>)?\**"
    r"(?:\[?(?:\\?[\[［【(（]|<sup>|\| *\[?)(?:\^|[SR]|(?i:source|ref) )?(?P<enclosed>\d{1,3})\^?(?:†[^】]*)?"
    r"(?:\]? *\||\\?[\]］】)）]|</sup>)"
    r"|(?P<raised>[⁰¹²³⁴-⁹]{1,3})|[※*注]?(?P<number>\d{1,3})(?:\\?[.)．:：](?!\d)| (?=.*https?:)))?"
)
_AUTHOR_AND_YEAR = re.compile(r".{2,200}[(（](?:(?:19|20)\d\d|n\.d\.)")
_CITES_IN_BRACKETS = re.compile(r"\(\[[^\[\]]+\]\([^()]+\)\)\.?$")
_NUMBERED_MARK = re.compile(
    r"\[\^?\d+(?![\d ]|\]\()|\[cite|[【［]\d|<sup>|[¹²³⁴-⁹]|[a-z]\.\d{1,3}(?:\s|$)|[ぁ-ん] ?\d{1,3}。"
)
_FIGURE_OR_STOP = re.compile(r"[%％$€£¥円。]|\d [a-z]")
_PROSE_WORD = re.compile(
    r"(?<![\w.])(?!(?:the|and|for|accessed|retrieved)\b)[a-z]{3,}(?![\w.-]*\.\w)|[ぁ-ん]{2}"
)
_RULE = re.compile(r" *(?:[-*_] *){3,}")
_CLOSING_LINES = 2  # An assistant may sign off below its list.


@dataclass(frozen=True)
class Entry:
    """`label` is what the text calls it by, such as `3` or `^note`. A book has no `addresses`."""

    label: str
    text: str
    addresses: tuple[str, ...]
    lines: range
    is_definition: bool = False
    is_further_reading: bool = False


def split_references(lines: Sequence[str]) -> tuple[list[str | None], list[Entry]]:
    """The lines, with None for those of the lists and their headings, and the entries in order."""
    code = fenced_lines(lines)
    rest: list[str | None] = ["```" if at in code else line for at, line in enumerate(lines)]
    entries: list[Entry] = []

    def take(lists: _Found) -> None:
        for taken, found in list(lists):
            entries.extend(found)
            rest[taken.start : taken.stop] = [None] * len(taken)

    take(_definitions([line or "" for line in rest]))
    take(_headed_lists([line or "" for line in rest]))
    take(_unheaded_lists([line or "" for line in rest], is_only_list=not entries))
    kept = [None if line is None else lines[at] for at, line in enumerate(rest)]
    return kept, sorted(entries, key=lambda entry: entry.lines.start)


def fenced_lines(lines: Sequence[str]) -> set[int]:
    if not any("```" in line or "~~~" in line for line in lines):
        return set()
    code = (block.lines for block in walk(parse("\n".join(lines))) if block.tag == "pre")
    return {at for block in code if re.search("```|~~~", lines[block.start]) for at in block}


_Found = Iterator[tuple[range, list[Entry]]]


def _definitions(lines: Sequence[str]) -> _Found:
    """`[^1]: a footnote` and `[name]: address`."""
    for at, line in enumerate(lines):
        if not (found := _DEFINITION.fullmatch(line)):
            continue
        label, end = found["label"].lower().rstrip("^"), at + 1
        while end < len(lines) and lines[end].startswith(("  ", "\t")) and not _DEFINITION.match(lines[end]):
            end += 1
        text = " ".join([found["text"], *lines[at + 1 : end]])
        if label.startswith("^") or label.isdigit() or re.match(r"<?(?:https?://|data:|www\.)", text):
            yield range(at, end), [replace(_entry(label, text, range(at, end)), is_definition=True)]


def _headed_lists(lines: Sequence[str]) -> _Found:
    end = 0
    for at, line in enumerate(lines):
        name = unicodedata.normalize("NFKC", line).lower().strip()
        if at < end or len(name) > 80 or not (heading := _HEADING.fullmatch(name)):
            continue
        entries = list(_entries_from(lines, at + 1, is_headed=True))
        is_last = not any(map(str.strip, lines[entries[-1].lines.stop if entries else at + 1 :]))
        # "Sources" may also head a section on the sources of pollution.
        if any(entry.addresses for entry in entries) or (is_last and all(each.label for each in entries)):
            end = entries[-1].lines.stop if entries else at + 1
            is_reading = bool(heading["reading"])
            yield (
                range(at, end),
                [replace(each, is_further_reading=is_reading) for each in _numbered(entries)],
            )


def _unheaded_lists(lines: Sequence[str], is_only_list: bool) -> _Found:
    """`[1] … address` is an entry anywhere. Other lists are references only at the end of the report."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    end = 0
    for before, at in pairwise(filled):
        if at < end or not (entries := list(_entries_from(lines, at, is_headed=False))):
            continue
        end = entries[-1].lines.stop
        if 2 * sum(bool(entry.addresses) for entry in entries) < len(entries):
            continue
        marker = _ENTRY.match(lines[at])
        assert marker
        is_last = len(filled) <= _CLOSING_LINES or end > filled[-1 - _CLOSING_LINES]
        is_cited = (
            is_last and is_only_list and marker["number"] and any(map(_NUMBERED_MARK.search, lines[:at]))
        )
        is_cited = is_cited and all(_ends_in_link(lines[each.lines.stop - 1]) for each in entries)
        is_plain = all(_states_nothing(_ENTRY.sub("", lines[entry.lines.start], 1)) for entry in entries)
        is_marked = (marker["enclosed"] or marker["raised"]) and not lines[at].startswith("|")
        if is_marked or (is_last and (is_cited or is_plain)):
            is_heading = (
                before != filled[0] and len(lines[before]) < 60 and not is_sentence(plain(lines[before]))
            )
            is_heading &= not (LINK.search(lines[before]) or re.search(r"\d|\|", lines[before]))
            yield range(before if is_heading else at, end), _numbered(entries)


def _entries_from(lines: Sequence[str], start: int, is_headed: bool) -> Iterator[Entry]:
    """Up to the first paragraph that is no entry."""
    at = start
    while at < len(lines):
        line = lines[at]
        # Within a list there may be a line that leads in, or the name of a group.
        leads_in = line.rstrip("* ").endswith((":", "：")) or re.fullmatch(r"\*\*[^*]+\*\* *|#{3,} .*", line)
        is_underline = at == start and re.fullmatch(r"[=-]{3,} *", line)
        is_table_head = at < start + 4 and line.startswith("|") and not addresses_in(line)
        is_passed_over = is_underline or is_table_head or (leads_in and _is_group(lines, at))
        if not line.strip("> ") or (is_headed and is_passed_over):
            at += 1
            continue
        if not _opens_entry(line, is_headed):
            return
        marker, end = _ENTRY.match(line), at + 1
        assert marker
        while end < len(lines) and _continues(lines[at:end], lines[end]):
            end += 1
        label = marker["enclosed"] or marker["raised"] or marker["number"] or ""
        words = line if marker[0].lstrip("-+*> ").startswith(("[[", "[(", "[\\[")) else line[marker.end() :]
        if words.startswith("(http"):  # The number is the link's own label.
            words = line
        # Word and PDF give the address a paragraph of its own.
        if label and not addresses_in(" ".join(lines[at:end])) and _is_address(lines[end + 1 : end + 2]):
            end += 2
        text = " ".join([words, *lines[at + 1 : end]])
        yield _entry(unicodedata.normalize("NFKC", label), text, range(at, end))
        at = end


def _is_group(lines: Sequence[str], at: int) -> bool:
    """Whether what follows is still a list of sources, and not the next section."""
    following = next((line for line in lines[at + 1 : at + 4] if line.strip()), "")
    is_listed = bool(addresses_in(following)) and _states_nothing(following)
    return is_listed and not _HEADING.fullmatch(lines[at].lower().strip())


def _opens_entry(line: str, is_headed: bool) -> bool:
    marker = _ENTRY.match(line)
    assert marker
    words = line[marker.end() :]
    if _RULE.fullmatch(line) or line.startswith("#") or _CITES_IN_BRACKETS.search(words):
        return False
    if marker["enclosed"] or marker["raised"] or marker["number"]:
        return bool(words.strip()) and not cited(LINK.sub("", words))
    if addresses_in(line) and (is_headed or _is_address([words])):
        return not cited(LINK.sub("", words)) and (bool(marker["bullet"]) or _ends_in_link(line))
    is_listed = (marker["bullet"] and not line.startswith("**")) or _AUTHOR_AND_YEAR.match(line)
    return is_headed and bool(is_listed) and not cited(words)


def _continues(entry: Sequence[str], line: str) -> bool:
    if not line.strip() or line.startswith(("#", "```", "|")) or _RULE.fullmatch(line):
        return False
    marker = _ENTRY.match(line)
    assert marker
    if marker["enclosed"] or marker["raised"] or marker["number"]:
        return False
    return line.startswith(("  ", "\t")) or not (marker["bullet"] or any(map(addresses_in, entry[-3:])))


def _is_address(lines: Sequence[str]) -> bool:
    return any(LINK.fullmatch(line.strip()) for line in lines)


def _ends_in_link(line: str) -> bool:
    """As a reference does, but for a date or a site's name. A sentence has its link anywhere."""
    last = list(LINK.finditer(line))[-1:]
    is_last = not last or len(line[last[0].end() :].split()) <= 5
    return (
        bool(_AUTHOR_AND_YEAR.match(line))
        or (is_last and not (last and label_of(last[0])))
        or _states_nothing(line)
    )


def _states_nothing(text: str) -> bool:
    """Whether it is a link with no more than a name beside it."""
    outside = LINK.sub("", text).strip(" .-*")
    is_bare = not any(label_of(link) for link in LINK.finditer(text))
    is_prose = _FIGURE_OR_STOP.search(outside) or (not is_bare and _PROSE_WORD.search(outside))
    return len(outside) <= (80 if is_bare else 30) and not is_prose


def _numbered(entries: list[Entry]) -> list[Entry]:
    """A list with no numbers, or with `1.` on every line, counts from its top."""
    if len({entry.label for entry in entries}) > 1 or (len(entries) == 1 and entries[0].label):
        return entries
    return [replace(entry, label=str(number)) for number, entry in enumerate(entries, 1)]


def _entry(label: str, text: str, lines: range) -> Entry:
    words = LINK.sub(lambda link: "" if addresses_in(label_of(link)) else label_of(link), text)
    return Entry(label, " ".join(plain(words).split()).strip(' ".,:'), tuple(addresses_in(text)), lines)
