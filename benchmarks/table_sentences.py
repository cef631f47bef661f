"""True and false sentences, made from the cells of real tables.

The tables are read with patterns of this file's own, so that what the checks misread counts against them.
Each part of the data has phrasings of its own.
"""

import re
import unicodedata
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

SCALES = {"thousand": 10**3, "000": 10**3, "千円": 10**3, "million": 10**6, "m": 10**6, "百万円": 10**6}
SCALE = re.compile(
    r"(?i)in ?(thousand|million)|[$£€] ?(?:in )?['’]?(000|million|m)s?\b|(?<![\d,])(千円|百万円)"
)
NUMBER = re.compile(r"(?:※[\d,※ ]*? )?[$£€]? *(\d{1,3}(?:,\d{3})*(?:\.\d+)?)")
YEAR = re.compile(r"(?<!\d)(20\d\d)(?!\d)|平成(\d\d)年")
NO_AMOUNT = re.compile(
    r"(?i)\d|%|\bper\b|shares|number|rate|margin|basic|diluted|average|employees|[率数株人倍]"
)

# {new} is of {year}, and {old} of {before}. {moved} is a verb, {up} an adverb, and {move} a noun.
PHRASINGS = {
    ("en", "development"): [
        "{Row} was {new} in {year}.",
        "In {year}, the company reported {row} of {new}.",
        "{Row} {moved} to {new} in {year} from {old} in {before}.",
        "{Row} {moved} {percent} in {year}.",
        "{Row} came to {new} in {year}, {up} {percent} from a year earlier.",
        "In {year}, {row} {moved} by {gap} to {new}.",
        "{Row} totalled {new} in {year}, compared with {old} in {before}.",
        "From {before} to {year}, {row} {moved} by {percent}.",
        "The group's {row} stood at {new} for {year}, {move} of {gap}.",
    ],
    ("en", "held-out"): [
        "For {year}, {row} amounted to {new}.",
        "The accounts show {new} of {row} in {year}.",
        "{Row} {moved} from {old} in {before} to {new} in {year}.",
        "Between {before} and {year}, {row} {moved} {percent}.",
        "At {new}, {row} in {year} was {percent} {higher} than in {before}.",
        "{Row} reached {new} in fiscal {year}, {up} from {old} the year before.",
        "The firm put its {year} {row} at {new}, against {old} for {before}.",
        "{Row} {moved} by {gap} in {year}, or {percent}.",
        "{year} saw {move} of {percent} in {row}, to {new}.",
    ],
    ("ja", "development"): [
        "{year}年3月期の{row}は{new}だった。",
        "{row}は{year}年3月期に{new}となった。",
        "{year}年3月期の{row}は前期比{percent}{up}の{new}だった。",
        "{row}は{before}年3月期の{old}から、{year}年3月期には{new}に{moved}。",
        "{year}年3月期は、{row}が前の期より{gap}{moved}。",
        "{year}年3月期の{row}は{percent}{moved}。",
        "{nendo}年度の{row}は{new}（前年度は{old}）でした。",
    ],
    ("ja", "held-out"): [
        "同社の{row}は、{year}年3月期で{new}に上る。",
        "{year}年3月期決算によると、{row}は{new}となっている。",
        "{year}年3月期の{row}は{new}で、前の期に比べて{percent}{moved}。",
        "{before}年3月期に{old}だった{row}は、{year}年3月期に{new}へ{moved}。",
        "{row}は{year}年3月期、{gap}{up}の{new}を計上した。",
        "{nendo}年度の{row}は、前年度から{percent}の{move}となった。",
        "{year}年3月期の{row}は{new}と、前期の{old}を{higher}。",
    ],
}
WORDS = {
    "en": {
        "moved": [("fell", "rose"), ("decreased", "increased"), ("declined", "grew"), ("dropped", "climbed")],
        "up": [("down", "up")],
        "move": [("a decrease", "an increase"), ("a fall", "a rise")],
        "higher": [("lower", "higher")],
    },
    "ja": {
        "moved": [("減った", "増えた"), ("減少した", "増加した")],
        "up": [("減", "増")],
        "move": [("減少", "増加")],
        "higher": [("下回った", "上回った")],
    },
}


@dataclass(frozen=True)
class Fact:
    """`by_year` are the row's amounts, and `others` those of the table's other rows."""

    row: str
    year: int
    by_year: dict
    others: list
    sign: str


def facts_in(grid, around):
    """`around` is the text that may state the scale. Nothing where a year heads two columns."""
    grid = [[unicodedata.normalize("NFKC", cell).strip() for cell in row] for row in grid]
    first = next((at for at, row in enumerate(grid) if row[0] and any(map(amount_in, row[1:]))), 0)
    width = len(grid[0])
    headings = [" ".join(row[at] for row in grid[:first] if len(row) == width) for at in range(width)]
    years = {
        at: year_in(text) for at, text in enumerate(headings) if at and not re.search("(?i)%|change", text)
    }
    years = {at: year for at, year in years.items() if year}
    scales = scales_in(" ".join(headings)) or scales_in(around)
    text = " ".join(cell for row in grid for cell in row)
    sign = next(iter(re.findall("[$£€]", text)), "" if re.search("[一-龥]", text) else None)
    if len(years) < 2 or len(set(years.values())) < len(years) or sign is None:
        return []
    rows, labels = {}, [label_in(row[0]).lower() for row in grid]
    for row in grid[first:]:
        own = scales_in(" ".join(row[:2])) or scales
        label = label_in(row[0])
        amounts = {year: amount_in(row[at]) for at, year in years.items() if len(row) == width}
        is_plain = (
            label
            and not NO_AMOUNT.search(label)
            and len(label.split()) <= 8
            and labels.count(label.lower()) == 1
        )
        if is_plain and len(own) == 1 and amounts and all(amounts.values()) and "%" not in "".join(row[:2]):
            rows[label] = {year: amount * max(own) for year, amount in amounts.items()}
    return [
        Fact(label, year, by_year, [each for other, each in rows.items() if other != label], sign)
        for label, by_year in rows.items()
        for year in by_year
        if year - 1 in by_year
    ]


def amount_in(cell):
    number = NUMBER.fullmatch(cell)
    return Decimal(number[1].replace(",", "")) if number else None


def year_in(heading):
    years = [int(year or 1988 + int(reign)) for year, reign in YEAR.findall(heading)]
    return years[-1] if years and "/" not in heading else None


def scales_in(text):
    return {SCALES["".join(found).lower()] for found in SCALE.findall(text)}


def label_in(cell):
    return re.sub(r" ?\([^()]*\)|[:*]", "", cell).strip()


def sentences_of(fact, language, part, chance):
    """A true sentence, and by kind the false ones that differ from it in one thing."""
    phrasing, style = chance.choice(PHRASINGS[language, part]), chance.random()
    pairs = {name: chance.choice(choices) for name, choices in WORDS[language].items()}

    def written(amounts, year=fact.year, factor=1, is_reversed=False):
        new, old = amounts[year], amounts[year - 1]
        percent = f"{abs(new - old) / old * 100:.{int(style < 0.7)}f}"
        if new == old or not float(percent):
            return None
        money = {"new": new, "old": old, "gap": abs(new - old)}
        row = fact.row if fact.row[:2].isupper() else fact.row[0].lower() + fact.row[1:]
        return phrasing.format(
            Row=fact.row,
            row=row,
            year=fact.year,
            before=fact.year - 1,
            nendo=fact.year - 1,
            percent=f"{percent}%",
            **{name: spelled(amount * factor, fact.sign, style) for name, amount in money.items()},
            **{name: pair[(new > old) != is_reversed] for name, pair in pairs.items()},
        )

    if not (true := written(fact.by_year)):
        return None, {}
    year, years = fact.year, fact.by_year
    other_year = chance.choice([each for each in years if each != year])
    shifted = {year: years[other_year], year - 1: years.get(other_year - 1, years[year])}
    false = {
        "year": written(shifted),
        "row": written(chance.choice(fact.others)) if fact.others else None,
        "scale": written(years, factor=chance.choice(WRONG_SCALES[language])),
        "direction": written(years, is_reversed=True),
    }
    return true, {kind: sentence for kind, sentence in false.items() if sentence and sentence != true}


WRONG_SCALES = {
    "en": [Decimal(1000), Decimal("0.001")],
    "ja": [Decimal(10), Decimal("0.1"), Decimal("0.000001")],
}


def spelled(amount, sign, style):
    """Mostly rounded as a reporter would, and sometimes with every digit."""
    if not sign:
        if amount < 10**4:
            return f"{amount.normalize():,f}円"
        if style < 0.3 and amount >= 10**6:
            return f"{(amount / 10**6).normalize():,f}百万円"
        last = 10**8 if amount >= 10**10 else 10**4
        whole = int((amount / last).to_integral(ROUND_DOWN)) * last
        parts = (
            (whole // size % 10**4, name) for size, name in ((10**12, "兆"), (10**8, "億"), (10**4, "万"))
        )
        return "".join(f"{count}{name}" for count, name in parts if count) + "円"
    for size, name in ((10**9, " billion"), (10**6, " million")):
        if amount >= size and not (style < 0.3 and size == 10**9):
            value = amount / size
            places = Decimal("0.01" if size == 10**9 else "0.1")
            value = value.normalize() if style < 0.3 else value.quantize(places, ROUND_HALF_UP)
            return f"{sign}{value:,f}{name}"
    return f"{sign}{amount.normalize():,f}"


def grids_in(text):
    """The tables of a reader's text, each with the lines just above it."""
    for found in re.finditer(r"(?m)((?:^[^|\n].*\n){0,2})((?:^\|.*\n?)+)", text):
        rows = [line.strip()[1:-1].split("|") for line in found[2].splitlines() if "|---" not in line]
        yield rows, found[1]
