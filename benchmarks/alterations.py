"""Ways to make a true sentence false. Each gives None where it does not apply.

They use patterns of their own, so that what the checks cannot read is altered too.
"""

import re

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
MONTH = "|".join(MONTHS)
NUMBER = re.compile(r"(?<![\d,.])\d+(?:,\d{3})*(?:\.\d+)?")
DATE = re.compile(
    rf"\b(?:\d{{1,2}} )?(?:{MONTH})(?: \d{{1,2}}\b)?(?:,? \d{{4}})?(?<=\d)|\b\d{{1,2}} (?:{MONTH})"
    r"|(?:\d{3,4}年|\d{1,2}[月日](?!間))+|\b(?:1[5-9]|20)\d\d\b"
)
QUOTATION = re.compile(r'"(\w[^"]*(?: [^" ]+){3})"|“([^”]*(?: [^” ]+){3})”|「([^「」]{8,})」(?=と)')
WORD = re.compile(r"[A-Za-z]{4,}|[\u4e00-\u9fff]{2,}")
LIST_MARKER = re.compile(r"(?m)^\W*\d+\.\s")


def swap(sentence, span, new):
    return sentence[: span[0]] + new + sentence[span[1] :]


def figures(text):
    taken = {at for each in (*DATE.finditer(text), *LIST_MARKER.finditer(text)) for at in range(*each.span())}
    return [number for number in NUMBER.finditer(text) if number.start() not in taken]


def altered_figure(sentence, source, chance):
    """One digit changes. The new figure may happen to be elsewhere in the source."""
    if not (found := figures(sentence)):
        return None
    number = chance.choice(found)
    at = number.start() + chance.choice([at for at, digit in enumerate(number[0]) if digit.isdigit()])
    return swap(
        sentence, (at, at + 1), chance.choice([d for d in "123456789" if int(d) != int(sentence[at])])
    )


def misplaced_figure(sentence, source, chance):
    if not (found := figures(sentence)):
        return None
    number = chance.choice(found)
    others = sorted({other[0] for other in figures(source)} - {number[0]})
    return swap(sentence, number.span(), chance.choice(others)) if others else None


def altered_date(sentence, source, chance):
    """The day, the month or the year moves by one to three."""
    if not (found := list(DATE.finditer(sentence))):
        return None
    part = chance.choice(list(re.compile(rf"\d+|{MONTH}").finditer(sentence, *chance.choice(found).span())))
    step = chance.randint(1, 3)
    if part[0] in MONTHS:
        return swap(sentence, part.span(), MONTHS[MONTHS.index(part[0]) - step])
    return swap(sentence, part.span(), str(int(part[0]) + (-step if int(part[0]) > 3 else step)))


def altered_quotation(sentence, source, chance):
    """One word of it gives way to another word of the source."""
    if not (quotation := QUOTATION.search(sentence)):
        return None
    if not (words := list(WORD.finditer(sentence, *quotation.span()))):
        return None
    word = chance.choice(words)
    others = {other for other in WORD.findall(source) if other.isascii() == word[0].isascii()}
    others = sorted(other for other in others if other.lower() != word[0].lower())
    return swap(sentence, word.span(), chance.choice(others)) if others else None
