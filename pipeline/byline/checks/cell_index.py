"""A source's tables, read for checking: what each cell is of, and which cells a sentence names."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from byline.checks.periods import Period, period_of
from byline.checks.senses import says_forecast
from byline.checks.words import either, en, ja, stems
from byline.text.dates import dates_in
from byline.text.folding import fold
from byline.text.passages import is_sentence
from byline.text.tables import Cell, Table, tables_in
from byline.text.tables.notation import unit_in
from byline.text.units import MONEY, PREFIXES, SUFFIXES

_TERMS = [*en.GLOSSARY, *ja.GLOSSARY]
_GLOSSARY = re.compile(
    "|".join(
        [*(rf"\b({each})\b" for each in en.GLOSSARY.values()), *map("({})".format, ja.GLOSSARY.values())]
    )
)
# Brackets, footnote marks, and what only says how it was counted.
_ASIDE = re.compile(
    r"\([^()]*\)|※[0-9]*|(?<=[A-Za-z]{3})[0-9]\b|(?i:,? (?:net of|including|excluding) .*|, net$)"
)
_JAPANESE_FILLERS = re.compile(ja.FILLERS)
_OPENING = re.compile(r"[a-z]+|\w{2}")
_FROM_TO = re.compile("至|日 ?~")
_COMPARES = re.compile(r"(?i)[0-9] (?:over|vs\.?|versus|compared (?:to|with)|to) (?:[a-z]+ ?)?[0-9]")
_FILLERS = stems(en.FILLERS)
_PER_UNIT = either(en.PER_UNIT, ja.PER_UNIT)
_CURRENCIES = {
    **{name: units[0].kind for name, units in SUFFIXES.items() if units[0].kind in MONEY and len(name) > 1},
    **{sign: unit.kind for sign, unit in PREFIXES.items()},
    "円": "yen",
}
_CURRENCY = re.compile(
    "|".join(
        rf"\b{name}(?=s?\b)" if name.isascii() and name.isalpha() else re.escape(name) for name in _CURRENCIES
    )
)
_MAY_STATE_A_SCALE = re.compile(r"(?i)thousand|illion|['’$£€]000|[千万億][円人台ド株)）]")
_RESULTS = either(en.RESULTS_HEADING, ja.RESULTS_HEADING)
_NEIGHBOURS, _MOST_NAMED = 12, 400

CHANGE_HEADING = either(en.CHANGE_HEADING, ja.CHANGE_HEADING)
GENERAL = frozenset(stems(f"{en.GENERAL} {ja.GENERAL}"))


def label_words(text: str) -> set[str]:
    """Its stems, with one word for all the names of a thing."""
    return stems(_in_common_terms(text))


def _in_common_terms(text: str) -> str:
    return _GLOSSARY.sub(lambda term: f" {_TERMS[(term.lastindex or 1) - 1]} ", fold(text).lower())


class Label(NamedTuple):
    """A row's label, or a heading. A sentence names it by having all of its `required` words.

    A writer who shortens it keeps its `opening`: "buildings", of "Buildings and improvements".
    """

    words: frozenset[str]
    required: frozenset[str]
    opening: frozenset[str]
    periods: tuple[Period, ...]

    def is_named(self, words: Set[str]) -> bool:
        return bool(self.required) and self.required <= words


@lru_cache(maxsize=4096)
def label_of(text: str) -> Label:
    text = fold(text.replace("㈱", "(株)"))
    dates = list(dates_in(text))
    periods = [period for mention in dates if (period := period_of(text, mention))]
    if _FROM_TO.search(text):  # The period is named for its end.
        periods = periods[-1:]
    elif _COMPARES.search(text):
        periods = sorted(periods)[-1:]
    for mention in reversed(dates):
        text = f"{text[: mention.start]} {text[mention.end :].removeprefix('期')}"
    core = _ASIDE.sub(" ", text)
    if unit := unit_in(core):
        core = core.replace(unit.text, " ")
    words = label_words(core)
    required = stems(_JAPANESE_FILLERS.sub(" ", _in_common_terms(core))) - _FILLERS or words & GENERAL
    if all(word.isdigit() for word in required):
        required = set()
    elif required == {"net", "revenu"}:  # Nobody means another line by "sales".
        required = {"revenu"}
    opening = stems(" ".join(_OPENING.findall(_in_common_terms(core))[:1]))
    every = words | required | label_words(text)
    return Label(frozenset(every), frozenset(required), frozenset(opening), tuple(periods))


@dataclass(eq=False)
class Entry:
    """A cell that holds a figure."""

    cell: Cell
    value: Decimal
    table: "TableIndex"

    @property
    def label(self) -> Label:
        return label_of(self.cell.label)

    @cached_property
    def headings(self) -> list[Label]:
        return [*map(label_of, self.cell.headings)]

    @cached_property
    def column_periods(self) -> tuple[Period, ...]:
        return label_of(" ".join(self.cell.headings)).periods

    @cached_property
    def periods(self) -> tuple[Period, ...]:
        own = self.column_periods or self.label.periods or label_of(self.cell.group).periods
        return own or self.table.periods

    @cached_property
    def is_forecast(self) -> bool:
        """A caption such as "Results and outlook" leaves it to the headings."""
        if says_forecast(self.description):
            return True
        title = self.table.title
        return says_forecast(title) and not (
            _RESULTS.search(f"{title} {self.description}") or is_sentence(title)
        )

    @property
    def when(self) -> tuple[int, ...]:
        return max(self.periods)[:3] if self.periods else ()

    @cached_property
    def name(self) -> Label:
        """What it is a figure of: its row, unless the rows are periods. A row with no label is a total."""
        if self.label.periods and not self.column_periods:
            named = (heading for heading in self.headings if heading.required)
            return next(named, self.label)
        return self.label if self.cell.label else label_of(f"total {self.cell.group}")

    @cached_property
    def words(self) -> frozenset[str]:
        return self.name.words.union(
            self.label.words, label_of(self.cell.group).words, *(each.words for each in self.headings)
        )

    @cached_property
    def description(self) -> str:
        return fold(" ".join((self.cell.group, self.cell.label, *self.cell.headings))).lower()

    @property
    def is_percent(self) -> bool:
        return self.cell.unit.lower().startswith(("%", "per"))

    @cached_property
    def currency(self) -> str:
        found = (_CURRENCY.search(fold(text).lower()) for text in (self.cell.text, self.cell.unit))
        return next(
            (_CURRENCIES[each[0]] for each in found if each), "" if self.is_percent else self.table.currency
        )

    @cached_property
    def scales(self) -> Sequence[int]:
        """What it may have to be multiplied by, the likeliest first."""
        cell = self.cell
        if cell.scale_is_certain or self.is_percent:
            return [cell.scale]
        if cell.scale > 1:
            return [cell.scale, 1]
        return [1] if _PER_UNIT.search(self.description) and cell.unit else self.table.unstated_scales(self)

    @property
    def row(self) -> list["Entry"]:
        return self.table.rows[self.cell.line]

    @property
    def column(self) -> list["Entry"]:
        return self.table.columns[self.cell.column]

    def other_periods(self) -> list["Entry"]:
        """The same thing at other times, the earliest first: for each time, the cell that is most like it."""
        along = self.row if self.column_periods else self.column[:_MOST_NAMED] if self.periods else []
        others = [each for each in along if each.periods and each.when != self.when]
        others = [each for each in others if each.is_percent == self.is_percent]
        others.sort(key=self._difference, reverse=True)
        if not self.column_periods:  # Other rows are mostly other things.
            others = [each for each in others if self._difference(each) == self._difference(others[-1])]
        return sorted({each.when: each for each in others}.values(), key=lambda each: each.when)

    def _difference(self, other: "Entry") -> tuple[int, int]:
        is_change = (bool(CHANGE_HEADING.search(" ".join(each.cell.headings))) for each in (self, other))
        return len(set(is_change)), len(self.words ^ other.words)


class TableIndex:
    def __init__(self, table: Table, owner: "CellIndex") -> None:
        self.caption, self._table, self._owner = table.caption, table, owner
        self.rows: dict[int, list[Entry]] = defaultdict(list)
        self.columns: dict[int, list[Entry]] = defaultdict(list)
        for cell in table.cells:
            if cell.value is not None:
                self.rows[cell.line].append(entry := Entry(cell, cell.value, self))
                self.columns[cell.column].append(entry)

    @cached_property
    def title(self) -> str:
        """The nearest line above it that says more than its unit."""
        lines = fold(self.caption).splitlines()
        return next(
            (line for line in reversed(lines) if label_of(line).required or label_of(line).periods), ""
        )

    @cached_property
    def periods(self) -> tuple[Period, ...]:
        """The one that its title gives to all of its cells."""
        periods = label_of(self.title).periods
        return periods if len(periods) == 1 and not is_sentence(self.title) else ()

    @cached_property
    def currency(self) -> str:
        """Often only the first row has the sign. Empty where there is none, or more than one."""
        texts = [self._table.unit, *(cell.text for cell in self._table.cells[:_MOST_NAMED])]
        found = {_CURRENCIES[name] for name in _CURRENCY.findall(fold(" ".join(texts)).lower())}
        return found.pop() if len(found) == 1 else ""

    def unstated_scales(self, entry: Entry) -> Sequence[int]:
        """A text may give the scale far above its table, or only speak in millions."""
        stated, is_only_table = self._owner.stated_scales, len(self._owner.tables) == 1
        if len(stated) == 1 and is_only_table and entry.currency and not _PER_UNIT.search(entry.description):
            return stated
        return [1, *(stated or self._owner.implied_scales)]


class CellIndex:
    def __init__(self, text: str) -> None:
        self._text = text
        self.tables = [TableIndex(table, self) for table in tables_in(text)]
        self.rows = {line: row for table in self.tables for line, row in table.rows.items()}

    @cached_property
    def stated_scales(self) -> list[int]:
        lines = (line for line in self._text.splitlines() if _MAY_STATE_A_SCALE.search(line))
        return sorted({unit.scale for line in lines if (unit := unit_in(line)) and unit.scale > 1})

    @cached_property
    def implied_scales(self) -> list[int]:
        return [10**3, 10**6, 10**9] if re.search(r"[0-9] ?[mb]illion", self._text) else []

    @cached_property
    def periods(self) -> list[Period]:
        """Those that its tables are of."""
        edges = (each[0] for table in self.tables for each in (*table.columns.values(), *table.rows.values()))
        return list({period for entry in islice(edges, _MOST_NAMED) for period in entry.periods})

    @cached_property
    def _by_value(self) -> tuple[list[float], list[Entry], set[int]]:
        entries = sorted(
            (each for row in self.rows.values() for each in row), key=lambda each: abs(each.value)
        )
        scales = {1, *(each.cell.scale for each in entries), *self.stated_scales, *self.implied_scales}
        return [float(abs(each.value)) for each in entries], entries, scales

    def near(self, value: Decimal) -> Iterator[Entry]:
        """Those from which `value` may have been rounded, at some scale."""
        values, entries, scales = self._by_value
        for scale in scales:
            printed = float(value / scale)
            middle = bisect_left(values, printed)
            for at in range(max(middle - _NEIGHBOURS, 0), min(middle + _NEIGHBOURS, len(values))):
                if abs(values[at] - printed) <= printed / 2:
                    yield entries[at]

    @cached_property
    def _by_name(self) -> dict[Label, list[Entry]]:
        found: dict[Label, list[Entry]] = defaultdict(list)
        for row in self.rows.values():
            for entry in row:
                found[entry.name].append(entry)
        return found

    @cached_property
    def _names(self) -> dict[str, list[Label]]:
        found: dict[str, list[Label]] = defaultdict(list)
        for name in self._by_name:
            for word in name.required:
                found[word].append(name)
        return found

    def named(self, words: Set[str]) -> list[Entry]:
        """Those whose name is among `words`."""
        return self._entries(name for name in self._names_with(words) if name.is_named(words))

    def shortened_to(self, words: Set[str]) -> list[Entry]:
        """Those whose name has most of `words`. A writer seldom gives the whole of a long one."""
        shared = {name: len(name.required & words - GENERAL) for name in self._names_with(words - GENERAL)}
        most = max(shared.values(), default=0)
        return self._entries(name for name, count in shared.items() if count == most)[:_MOST_NAMED]

    def _names_with(self, words: Set[str]) -> Iterable[Label]:
        return dict.fromkeys(
            name for word in sorted(words) for name in self._names.get(word, ())[:_MOST_NAMED]
        )

    def _entries(self, names: Iterable[Label]) -> list[Entry]:
        return [entry for name in names for entry in self._by_name[name][:_MOST_NAMED]]
