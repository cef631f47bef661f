"""Turns every citation in a report into a mark such as `[1]`, and lists what the marks point at."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from byline.audit.link_roles import (
    BETWEEN,
    FIRST_CITATION,
    FIRST_KEPT,
    FOUND,
    INTRODUCED,
    cites_by_name,
    is_led_into,
    mark_links,
    restored,
)
from byline.audit.links import LINK, label_of, page_key, target_of, without_tracking
from byline.audit.list_lines import one_entry_a_line
from byline.audit.references import Entry, fenced_lines, split_references
from byline.errors import UsageError
from byline.source import is_web
from byline.text.markdown import front_matter
from byline.text.scripts import HIRAGANA, UNSPACED

MOST_LINKS = 300

_LEFTOVERS = re.compile(
    r"<span style=.display: ?none.>[^<]*</span>|<div [^<>]*>⁂</div>|<img [^<>]*>|<!--(?:(?!<!--)[\s\S])*?-->"
    r"|(?<= {20}) +|!\[\]\[\w+\]|(?m:^(?:\[\^?[\d_]+\]){0,300}\n{0,3}⁂$)"
    r"|(?m:^(?:Answer from Perplexity|Perplexity ?の ?Eliot ?より): ?\S+ *$)"
    r"|\\?\[cite\\?_start\\?\]|&#8203;|[\u200b\ue203\ue204\U000f0000-\U0010ffff]"
)
_CODE = re.compile(r"`[^`]+`")
_LINKED_DAGGER = re.compile(r"【[^【】]{1,200}】(?=\(https?:)")
_REFERENCE_LINK = re.compile(r"\[((?:\\.|[^\[\]\\]){1,500})\](?:\[([^\[\]]{0,100})\])?(?![(:])")
_NUMBERS = r"\d{1,3}(?: ?[,;，、；–-] ?\^?\d{1,3}){0,30}"
_MARK = re.compile(
    r"\\?[\[［](?:\^|cite: ?|(?:source|ref|web|citation|出典)s?[:： ]? ?|[SR])?"
    rf"(?P<numbers>{_NUMBERS})\^?\\?[\]］]"
    rf"|[(（](?:sources?|refs?\.?|出典) ?(?P<named>{_NUMBERS})[)）]"
    rf"|【(?P<wide>{_NUMBERS})】|【(?:\d+:)?(?P<dagger>\d+)†[^【】]{{0,200}}】|\[(?P<note>\^[^\[\]\s]{{1,50}})\]"
    r"|(?P<lost>:?contentReference\[oaicite:\d+\]\{index=\d+\}|\ue200\w*cite\ue202[^\ue201]{0,300}\ue201"
    r"|(?:file)?cite(?:turn\d+[a-z]+\d+)+)",
    re.IGNORECASE,
)
# A raised number after a digit or a unit is a power, unless the digits are a year.
_RAISED = re.compile(
    r"(?:(?<![\d⁰¹²³⁴-⁹⁻])|(?<=(?:19|20)\d\d))(?<!\b[mxRr])(?<!\dm)(?<![ck]m)(?<!\bft)"
    rf"(?:<sup>\(?(?P<tagged>{_NUMBERS})[)）]?</sup>|\^(?P<carets>{_NUMBERS})\^"
    r"|⁽?(?P<digits>[¹²³⁴-⁹][⁰¹²³⁴-⁹,˒]{0,30}(?<![,˒]))⁾?"
    r"|[(（](?:[※注＊]|\\?\*)(?P<enclosed>\d{1,3})[)）]|[※注＊](?P<noted>\d{1,3})[)）]?)"
)
# Google Docs saves a raised number as an ordinary one. A report keeps to one of these ways.
_LOWERED_ANYWAY = (
    r"(?:(?<=[\d%)]) |(?<=。))\d{1,3}(?= *\||\s*$)|(?<=。)\d{1,3}(?=\s)"
    rf"|(?:(?<=[{UNSPACED}）」]) |(?<=[{HIRAGANA}）」])(?<![はがをにでもとの]))\d{{1,3}}(?=[。、）])"
    rf"|(?<=[{UNSPACED}）」*])(?<![はがをにでもとの約]) \d{{1,3}} (?=[はがをにでとのや])"
)
_LOWERED = (
    re.compile(  # a day.12 The
        r"(?:(?<=[a-z%)”\"*]\.)(?<!\b[Nn]o\.)(?<!\b[pv]\.)|(?<=[A-Z]{2}\.)|(?<=\b(?:19|20)\d\d\.))"
        rf"\d{{1,3}}(?=\s+[^\sa-z]|\s*$)|(?<=[a-z],)\d{{1,3}}(?= )|{_LOWERED_ANYWAY}"
    ),
    re.compile(rf"(?<=[a-z]{{3}})\d{{1,3}}(?=[.,;:](?:\s|$))|{_LOWERED_ANYWAY}"),  # harbours33, and
    re.compile(rf"(?<=[\w%)”\"*]) \d{{1,3}}(?=[.,;:](?:\s|$))|{_LOWERED_ANYWAY}"),  # a day 12.
    re.compile(
        r" ?[(（]\d{1,3}(?:, ?\d{1,3})*[)）](?=[.,;。、]| *$)|(?<=[.。]) ?[(（]\d{1,3}[)）]"
    ),  # a day (12).
)
_TAKES_A_NUMBER = re.compile(
    r"\b(?:phase|stage|step|tier|level|version|figure|table|section|chapter|scope|type|no\.|january|february"
    r"|march|april|may|june|july|august|september|october|november|december) $",
    re.IGNORECASE,
)
_AUTHOR_AND_YEAR = re.compile(
    r" ?([^\W\d][^()（）;,，]{1,60}?)(?: et al\.)?[,，] ?((?:19|20)\d\d|n\.d\.)[a-z]?(?:, pp?\. ?[\d–-]+)?"
)
_IN_BRACKETS = re.compile(r"[(（]([^()（）]{6,300})[)）]")

_NUMBER_AS_LABEL = re.compile(
    r"(?:<sup>)?[\\\[(^【*]*(\d{1,3})(?:†[^】]*)?[\\\])^】*]*(?:</sup>)?|([⁰¹²³⁴-⁹]+)"
)
_WRAPPED_MARKS = re.compile(
    rf"(?:[(（]|\\?\[|<sup>) ?(?:{INTRODUCED})?((?:{FOUND}{BETWEEN})+)(?:[)）]|\\?\]|</sup>)"
)
_RUN_OF_MARKS = re.compile(rf"( *){FOUND}(?:[,;、 ]*{FOUND})*")
_LINE_OF_MARKS = re.compile(rf"[-+*>_ ]*(?:{INTRODUCED})?((?:{FOUND} ?)+)[.。*_ ]*")


@dataclass(frozen=True)
class Cited:
    """What a mark points at. With no `url` it is a book, say, or the export has lost its address."""

    url: str
    name: str = ""


@dataclass(frozen=True)
class MarkedReport:
    """`[1]` in `text` is the first of `cited`. `addresses` are all those that are left in the text."""

    text: str
    cited: tuple[Cited, ...]
    addresses: tuple[str, ...]


def marked(report: str) -> MarkedReport:
    """Entries that nothing cites are left out. But a text with no citation at all rests on the whole list."""
    report = re.sub(r"\r\n?", "\n", report.removeprefix("\ufeff"))
    rest = front_matter(report)[1]
    lines = list(one_entry_a_line(_LEFTOVERS.sub("", rest).split("\n")))
    kept, entries = split_references(lines)
    code = fenced_lines(lines)
    prose = {at: line for at, line in enumerate(kept) if line and at not in code}
    marker = _Marker(entries, len(LINK.findall(rest)), cites_by_name(prose.values()))
    prose = {at: marker.mark(line, at) for at, line in prose.items()}
    if entries:
        prose = marker.mark_lowered(prose)
    text = _joined(prose.get(at, line) for at, line in enumerate(kept) if line is not None)
    if not re.search(FOUND, text):
        marker.cite(entry for entry in entries if not entry.is_further_reading)
    text, cited = marker.numbered(text)
    addresses = tuple(filter(is_web, map(target_of, LINK.finditer(text))))
    return MarkedReport(report[: len(report) - len(rest)] + text, cited, addresses)


def _joined(lines: Iterable[str]) -> str:
    """A line with nothing but citations, such as "Source: …", belongs to the text above it."""
    joined: list[str] = []
    alone: list[int] = []
    last = None
    for line in lines:
        if (only := _LINE_OF_MARKS.fullmatch(line)) and last is not None:
            above = joined[last].rstrip()
            joined[last] = f"{above[:-1]}{only[1]} |" if above.endswith("|") else above + only[1]
            alone.append(last)
            continue
        joined.append(line)
        if line.strip("-*_> "):
            last = None if line.lstrip().startswith(("```", "~~~")) else len(joined) - 1
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(joined)).rstrip()
    text = re.sub(r"\n\n(?:[-*_] ?){3,}\Z", "", text)
    # One such line at the very end, and no other citation, speaks for the whole report.
    if alone == [last] and len(_RUN_OF_MARKS.findall(text)) == 1:
        return _RUN_OF_MARKS.sub("", text)
    return text


class _Marker:
    def __init__(self, entries: Sequence[Entry], links: int, cites_by_name: bool) -> None:
        self._entries, self._links, self._cites_by_name = entries, links, cites_by_name
        self._by_label: dict[str, list[Entry]] = {}
        # Marks mean a list of further reading only where there is no other.
        for entry in [entry for entry in entries if not entry.is_further_reading] or entries:
            self._by_label.setdefault(entry.label, []).append(entry)
        self._found: dict[str, tuple[str, Cited | None]] = {}  # By page. None stands for a missing entry.

    def mark(self, line: str, at: int) -> str:
        kept: list[re.Match[str]] = []

        def keep(found: re.Match[str]) -> str:
            kept.append(found)
            return chr(FIRST_KEPT + len(kept) - 1)

        line = _LINKED_DAGGER.sub(r"[\g<0>]", _CODE.sub(keep, line))
        line = _REFERENCE_LINK.sub(lambda link: self._as_inline_link(link, at), line)
        line = LINK.sub(lambda link: self._numbered_link(link, at) or keep(link), line)
        line = _MARK.sub(lambda mark: self._mark(mark, at), line)
        line = _RAISED.sub(lambda raised: self._raised(raised, at), line)
        line = _IN_BRACKETS.sub(self._by_authors, line)
        if kept:
            line = mark_links(line, kept, lambda *link: self._character(Cited(*link)), self._cites_by_name)
        return restored(_WRAPPED_MARKS.sub(lambda marks: re.sub(f"(?!{FOUND}).", "", marks[1]), line), kept)

    def mark_lowered(self, lines: Mapping[int, str]) -> dict[int, str]:
        """Such a number may be an ordinary one, so it has to be the report's usual way to cite."""
        found = max((self._lowered(lines, pattern) for pattern in _LOWERED), key=len)
        others = sum(len(re.findall(FOUND, line)) for line in lines.values())
        marked = dict(lines)
        if len(found) > others and len(found) >= min(2, len(self._entries)):
            for at, number in reversed(found):
                mark = self._listed(_labels(number[0]), at)
                marked[at] = marked[at][: number.start()] + mark + marked[at][number.end() :]
        return marked

    def _lowered(self, lines: Mapping[int, str], pattern: re.Pattern[str]) -> list[tuple[int, re.Match[str]]]:
        return [
            (at, number)
            for at, line in lines.items()
            for number in pattern.finditer(_CODE.sub(_blanked, LINK.sub(_blanked, line)))
            if all(self._entry(label, at) for label in _labels(number[0])) and not _is_figure(number)
        ]

    def cite(self, entries: Iterable[Entry]) -> str:
        found = (Cited(url, entry.text) for entry in entries for url in entry.addresses or [""])
        return "".join(map(self._character, found))

    def numbered(self, text: str) -> tuple[str, tuple[Cited, ...]]:
        """In the order of the report's own list, so that its numbers stay if it cites every entry."""
        listed = (_key(Cited(url, entry.text)) for entry in self._entries for url in entry.addresses or [""])
        keys = {mark: key for key, (mark, _) in self._found.items()}
        used = map(keys.__getitem__, re.findall(FOUND, text))
        order = dict.fromkeys([*(key for key in listed if key in self._found), *used, *self._found])
        cited = {mark: each for mark, each in map(self._found.__getitem__, order) if each}
        if len(cited) > MOST_LINKS:
            raise UsageError(
                f"The draft cites {len(cited):,} links, over the limit of {MOST_LINKS}. Check it in parts."
            )
        numbers = {mark: number for number, mark in enumerate(cited, 1)}
        for label, (mark, each) in self._found.items():
            if not each:  # It must not take the number of a source.
                is_free = label.isdecimal() and len(cited) < int(label) < 1000
                numbers[mark] = int(label) if is_free else len(cited) + 1

        def marks(run: re.Match[str]) -> str:
            ordered = dict.fromkeys(numbers[mark] for mark in run[0] if mark in numbers)
            return run[1][:1] + "".join(f"[{number}]" for number in ordered)

        return _RUN_OF_MARKS.sub(marks, text), tuple(cited.values())

    def _character(self, cited: Cited | None, label: str = "") -> str:
        cited = cited and Cited(without_tracking(cited.url), cited.name)
        new = chr(FIRST_CITATION + min(len(self._found), 0xFFFD)), cited
        return self._found.setdefault(_key(cited) if cited else label, new)[0]

    def _entry(self, label: str, at: int) -> Entry | None:
        """A saved conversation numbers each answer's sources afresh, so the next entry below is meant."""
        label = unicodedata.normalize("NFKC", label).lower()
        other = label[1:] if label.startswith("^") else f"^{label}"
        if not (entries := self._by_label.get(label) or self._by_label.get(other)):
            return None
        return entries[min(bisect_right(entries, at, key=lambda entry: entry.lines.start), len(entries) - 1)]

    def _listed(self, labels: Iterable[str], at: int) -> str:
        """Nothing, unless every one of them is in a list."""
        entries = [self._entry(label, at) for label in labels]
        return self.cite(filter(None, entries)) if all(entries) else ""

    def _as_inline_link(self, link: re.Match[str], at: int) -> str:
        """`[words][name]` and `[name]`. But `[1][2]` is two marks."""
        entry = None if _MARK.fullmatch(f"[{link[1]}]") else self._entry(link[2] or link[1], at)
        is_defined = entry and entry.is_definition and entry.addresses
        return f"[{link[1]}](<{entry.addresses[0]}>)" if entry and is_defined else link[0]

    def _mark(self, mark: re.Match[str], at: int) -> str:
        labels = [mark["note"]] if mark["note"] else _labels(mark[mark.lastgroup or 0])
        # The numbers of these marks mean something only to the assistant, unless it has listed them.
        is_internal = mark["dagger"] or "cite" in mark[0]
        if mark["lost"] or (is_internal and not any(self._entry(label, at) for label in labels)):
            return self._character(Cited(""))
        if "^" in mark[0] and not mark["note"]:
            labels = [f"^{label}" for label in labels]
        if "0" in labels:  # The interval [0, 1].
            return mark[0]
        return "".join(self._listed([each], at) or self._character(None, each.lstrip("^")) for each in labels)

    def _raised(self, raised: re.Match[str], at: int) -> str:
        written = unicodedata.normalize("NFKC", next(filter(None, raised.groups())))
        # Copilot runs its numbers together.
        marks = self._listed(_labels(written), at) or (raised["digits"] and self._listed(written, at))
        return marks or raised[0]

    def _by_authors(self, bracketed: re.Match[str]) -> str:
        """`(Reed & Ito, 2026; Port Authority, n.d.)`"""
        works = [_AUTHOR_AND_YEAR.fullmatch(each) for each in re.split("[;；]", bracketed[1])]
        found = [self._works_of(re.split(" & | and ", work[1])[0], work[2]) if work else [] for work in works]
        return "".join(map(self.cite, found)) if all(found) else bracketed[0]

    def _works_of(self, author: str, year: str) -> list[Entry]:
        return [each for each in self._entries if each.text.startswith(author) and year in each.text]

    def _numbered_link(self, link: re.Match[str], at: int) -> str:
        """The mark for a link whose words are only the number of a source, or that points into the list."""
        label, target = label_of(link), target_of(link)
        if re.fullmatch(r"\^\d+\^", target):
            return label + self._listed([target.strip("^")], at)
        if label.startswith("oai_citation") and not is_web(target):  # A file that the assistant was given.
            return self._character(Cited("", label.partition("‡")[2]))
        if link["picture"] or not (number := _NUMBER_AS_LABEL.fullmatch(label)):
            return ""
        before, after = link.string[: link.start()][-12:], link.string[link.end() :][:2]
        # "It carries [240](…) passengers" has a figure, and no mark.
        is_figure = label.isdecimal() and not re.search(r"[A-Za-z.。)\]>]$|[.。] $", before)
        if is_figure and (
            re.match(r" ?[^\W\d]|[%％]", after) or is_led_into(before) or int(label) > self._links
        ):
            return ""
        if is_web(target):
            return self._character(Cited(target))
        # Any other bracket after a mark is the sentence's own: [1](2024).
        mark = self._listed([number[1] or number[2]], at)
        return mark and (mark if "#" in target else f"{mark}({target})")


def _key(cited: Cited) -> str:
    return page_key(cited.url) if cited.url else f"?{cited.name}"


def _is_figure(number: re.Match[str]) -> bool:
    """As in "rose to 3." and "on May 3."."""
    before = number.string[max(0, number.start() - 12) : number.start() + 1]
    return bool(re.match(r" \d", number[0]) and (is_led_into(before) or _TAKES_A_NUMBER.search(before)))


def _blanked(found: re.Match[str]) -> str:
    return "_" * len(found[0])


def _labels(numbers: str) -> list[str]:
    spans = re.findall(r"(\d+)(?: ?[–-] ?\^?(\d+))?", numbers)
    return [str(n) for first, last in spans for n in range(int(first), max(int(first), int(last or 0)) + 1)]
