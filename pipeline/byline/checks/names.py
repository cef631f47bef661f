"""A name has to be in a cited source."""

import re
from collections.abc import Iterator

from byline.checks.page import Page
from byline.checks.slots import swapped
from byline.checks.statement import Finding, Statement
from byline.checks.words import stem, stems
from byline.text.dates import MONTHS, WEEKDAYS
from byline.text.folding import fold, squeeze
from byline.text.scripts import KANJI, KATAKANA, count_wide
from byline.text.terms import STOP_WORDS

_CAPITALISED = r"[A-ZÀ-ÖØ-Þ][0-9A-Za-zÀ-ÖØ-öø-ž]*(?:\.[A-Z](?![a-z]))*"
_LATIN = re.compile(rf"(?<![0-9A-Za-zÀ-ž'.]){_CAPITALISED}(?:[ -]{_CAPITALISED}|-[0-9]+){{0,8}}")
_JAPANESE = re.compile(
    rf"(?<![{KANJI}{KATAKANA}])(?:(?P<person>[{KANJI}]{{2,5}}?|[{KATAKANA}・]{{2,24}})"
    r"(?:氏|さん|容疑者|被告|選手|監督|教授|社長|会長|首相|大統領|知事|市長|議員)"
    rf"|(?P<body>[{KANJI}]{{2,4}}[県市](?![場民街販])|[{KANJI}{KATAKANA}]{{2,10}}(?:大学|銀行|新聞|空港)|[{KATAKANA}]{{3,20}}(?=社)))"
)
_KATAKANA = re.compile(f"[{KATAKANA}]{{3,}}")
_SPEAKS = re.compile(r"'s | (?:said|says|announced|told)\b")
_NO_NAMES = frozenset(
    {*MONTHS, *WEEKDAYS, *STOP_WORDS}
    | set(
        "mr mrs ms dr prof sir president minister ceo inc corp ltd co tv ai police everyone nobody one".split()
    )  # noqa: SIM905
)


def names_in(statement: Statement) -> Iterator[tuple[int, int]]:
    text = statement.folded
    words = text.split()
    if statement.role == "heading" and sum(word[0].isupper() for word in words) > len(words) / 2:
        return  # In Title Case Every Word Looks Like One.
    dated = {at for mention in statement.mentions for at in range(mention.start, mention.end)}
    for match in _LATIN.finditer(text):
        start, end = match.span()
        opens = not count_wide(text) and text[:start].rstrip(" \"'“‘(")[-1:] in ("", ":", "|", ".", "?", "!")
        opens |= start > 0 and text[start - 1] in '"“‘'
        if opens and not _is_name_by_itself(match, text):
            start += len(match[0].partition(" ")[0]) + 1
        if start < end and start not in dated and _parts(text[start:end]):
            yield start, end
    if not text.isascii():
        yield from (match.span(match.lastgroup or 0) for match in _JAPANESE.finditer(text))


def _is_name_by_itself(match: re.Match[str], text: str) -> bool:
    """Any word has a capital at the start of a sentence."""
    first = match[0].partition(" ")[0]
    is_speaker = _SPEAKS.match(text, match.end()) and not first.endswith("s")
    return bool(is_speaker) or not first[1:].replace("-", "").islower()


def _parts(name: str) -> list[str]:
    words = re.split("[ -]", name.replace(".", ""))
    return [word for word in words if len(word) > 1 and word.lower() not in _NO_NAMES]


def unknown_names(statement: Statement) -> Iterator[Finding]:
    text, topic = statement.folded, fold(statement.setting.topic)
    for start, end in names_in(statement):
        name = text[start:end]
        if name in topic or (statement.foreign and count_wide(name)):
            continue
        if any(page.language != "en" for page in statement.foreign):
            continue  # It may be there in another script.
        if not _is_held(name, statement):
            yield Finding(f'The name "{statement.words[start:end]}" is not in {statement.marks}.')
    # Most katakana words and first words are no names, so they count only in a name's place.
    first = _LATIN.match(text)
    for word in (*filter(None, [first]), *_KATAKANA.finditer(text)):
        is_new = _parts(word[0]) and not any(squeeze(word[0]) in page.squeezed for page in statement.pages)
        if is_new and word[0] not in topic and (finding := swapped(statement, *word.span())):
            yield finding


def _is_held(name: str, statement: Statement) -> bool:
    pages = statement.pages
    if count_wide(name):
        core = squeeze(name.rstrip("県市")).removeprefix("同")
        pieces = [core, *map(squeeze, name.split("・")[1:])]
        return any(
            piece in page.squeezed or piece in squeeze(page.source.title)
            for piece in pieces
            for page in pages
        )
    parts = _parts(name)
    unknown = [part for part in parts if not any(_has_word(page, part) for page in pages)]
    initials = "".join(part[0] for part in parts).lower()
    if len(initials) > 1 and any(initials in page.vocabulary for page in pages):
        return True
    return len(unknown) < len(parts) and not (unknown and _is_someone_else(parts, unknown, statement))


def _has_word(page: Page, word: str) -> bool:
    root = stem(word.lower())
    if root in page.vocabulary or stems(word) & page.vocabulary:
        return True
    if word.isupper():  # US for United States, or U.S.
        spelled = r"(?:\.|[a-z]+ (?:(?:of|and|for|the) )*)".join(map(re.escape, word))
        return bool(re.search(spelled, page.source.text)) or (
            len(word) > 2 and squeeze(word) in page.squeezed
        )
    # Japan for Japanese.
    return len(root) > 4 and root[: max(4, len(root) - 2)] in page.squeezed


def _is_someone_else(parts: list[str], unknown: list[str], statement: Statement) -> bool:
    """Jane Smith, where the source has only John Smith."""
    if len(parts) != 2:
        return len(unknown) > len(parts) / 2
    first, last = map(re.escape, parts)
    other = re.compile(rf"{first} ({_CAPITALISED})" if parts[1] in unknown else rf"({_CAPITALISED}) {last}")
    known = stem(parts[parts[0] in unknown].lower())
    lines = (line for page in statement.pages for line in page.lines_with(known))
    return any(_parts(found) for line in lines for found in other.findall(line.folded))
