"""A name has to be in a cited source."""

import re
from collections.abc import Iterator

from byline.checks.findings import Finding
from byline.checks.sentence import Sentence
from byline.checks.source_index import IndexedSource
from byline.checks.substitution import find_substitution
from byline.checks.thresholds import WELL_BORNE_OUT
from byline.checks.words import LETTER, en, ja, stem, stems
from byline.source import site_of
from byline.text.dates import MONTHS, WEEKDAYS
from byline.text.folding import fold, squeeze
from byline.text.scripts import KANJI, KATAKANA, count_wide
from byline.text.sentences import Span
from byline.text.terms import STOP_WORDS

_CAPITALISED = rf"[A-ZÀ-ÖØ-Þ]{LETTER}*(?:\.[A-Z](?!{LETTER}))*"
LATIN_NAME = re.compile(
    rf"(?<!{LETTER}|\.)(?<!\w'){_CAPITALISED}"
    rf"(?:(?:[ -]|\. (?:(?<= [A-Z]\. )|(?<=St\. ))| of (?:the )?){_CAPITALISED}|-[0-9]+){{0,8}}"
)
# Left to be compiled on first use, which an English article never comes to.
JAPANESE_NAME = (
    rf"(?<![{KANJI}{KATAKANA}])(?:(?P<person>[{KANJI}]{{2,5}}?|[{KATAKANA}・]{{2,24}})"
    rf"(?:{ja.TITLES})"
    rf"|(?P<body>[{KANJI}]{{2,4}}(?<![都各全])[県市](?![場民街販])|[{KANJI}{KATAKANA}]{{2,10}}(?:{ja.BODIES})"
    rf"|[{KATAKANA}]{{3,20}}(?=社(?![会員内]))))"
)
_COMMON_NOUN = re.compile(ja.NO_NAMES)
_BODY = re.compile(f"(?:{ja.BODIES}|[県市])$")
_KATAKANA = re.compile(f"[{KATAKANA}]{{3,}}")
_FIRST_WORD = re.compile(r"\S+ ?(?:of (?:the )?)?")
_SPEAKS = re.compile(r"'s | (?:said|says|announced|told)\b")
_NO_NAMES = frozenset({*MONTHS, *WEEKDAYS, *STOP_WORDS, *en.NO_NAMES.split()})
_COMMON_ENDING = re.compile(f"(?<=...)(?:{en.COMMON_ENDING})$")
_PLACES = {name: names for names in en.SAME_PLACE for name in names.split("|")}
_PREPOSITION = re.compile(r"\b(?:in|at|from|by|with|near|to) $")


def names_in(sentence: Sentence) -> Iterator[Span]:
    text = sentence.folded
    words = text.split()
    if sentence.role == "heading" and sum(word[0].isupper() for word in words) > len(words) / 2:
        return  # In Title Case Every Word Looks Like One.
    counted = {at for mention in sentence.mentions for at in range(mention.start, mention.end)}
    for match in LATIN_NAME.finditer(text):
        start, end = match.span()
        opens = not count_wide(text) and text[:start].rstrip(" '(")[-1:] in ("", *':|.?!"“‘')
        if opens and not _is_name_by_itself(match, text):
            start += len(match[0]) - len(_FIRST_WORD.sub("", match[0], 1))
        while start < end and end - 1 in counted:  # The 8 of ROE8%.
            end -= 1
        if start < end and start not in counted and name_parts(text[start:end]):
            yield start, end
    if count_wide(text):
        spans = (match.span(match.lastgroup or 0) for match in re.finditer(JAPANESE_NAME, text))
        yield from (span for span in spans if not _COMMON_NOUN.search(text[slice(*span)]))


def _is_name_by_itself(match: re.Match[str], text: str) -> bool:
    """Any word has a capital at the start of a sentence. A name speaks, or has another name after it."""
    first, _, rest = match[0].partition(" ")
    is_speaker = _SPEAKS.match(text, match.end()) and not first.endswith("s")
    is_first_name = rest[:1].isupper() and name_parts(first) and not _COMMON_ENDING.search(first)
    return bool(is_speaker or is_first_name) or not first.partition("-")[0][1:].islower()


def name_parts(name: str) -> list[str]:
    """Without titles and initials. "U.S." is a name, and the "J.R.R." before Tolkien is not."""
    words = re.split("[ -]", name)
    plain = (
        word.replace(".", "") for word in words if "." not in word or word.replace(".", "").lower() in _PLACES
    )
    return [word for word in plain if len(word) > 1 and word.lower() not in _NO_NAMES]


def unknown_names(sentence: Sentence) -> Iterator[Finding]:
    text, topic = sentence.folded, fold(sentence.context.topic)
    if any(source.language != "en" for source in sentence.foreign):
        return  # It may be there in another script.
    names = [(start, end) for start, end in names_in(sentence) if text[start:end] not in topic]
    for start, end in names:
        name = text[start:end]
        if _stands_in_a_near_line(name, sentence):
            continue
        if count_wide(name):
            is_wrong = not (sentence.foreign or _has_japanese(name, sentence)) and _is_particular(
                name, sentence
            )
        else:
            is_wrong = not _has_latin(name, sentence) and _matters(start, end, sentence)
        if is_wrong:
            yield Finding("name_not_found", {"said": sentence.words[start:end], "marks": sentence.marks})
    # Most katakana words and first words are no names, so they count only in a name's place.
    for word in (*filter(None, [LATIN_NAME.match(text)]), *_KATAKANA.finditer(text)):
        is_new = name_parts(word[0]) and not any(
            stems(word[0]) <= source.vocabulary.keys() for source in sentence.sources
        )
        is_told = word[0] in topic or any(start <= word.start() < end for start, end in names)
        if (
            is_new
            and not is_told
            and (
                finding := find_substitution(sentence, *word.span(), _is_another_name)
                or _replaced_opener(word, sentence)
            )
        ):
            yield finding


def _stands_in_a_near_line(name: str, sentence: Sentence) -> bool:
    """Letter for letter, however odd its spelling. Ann is not in Annual."""
    pieces = (line.folded.partition(name) for line in sentence.near)
    return any(found and not (after[:1].isascii() and after[:1].isalnum()) for _, found, after in pieces)


def _is_another_name(own: str, theirs: str) -> bool:
    """Not a synonym, nor another spelling."""
    if own.isascii():
        return not own.endswith(("s", "ly", "ing")) and " " not in theirs and "," not in theirs
    return bool(_KATAKANA.fullmatch(theirs)) and 2 * len(stems(own) & stems(theirs)) < len(stems(own))


def _has_japanese(name: str, sentence: Sentence) -> bool:
    pieces = [name.rstrip("県市").lstrip("同現旧"), *name.split("・")[1:]]
    if len(name) > 3:  # The 太田球団 of 太田球団社長 is a surname and half a title.
        pieces.append(f"{name[:2]} {name[2:]}")
    return any(stems(piece) <= source.vocabulary.keys() for piece in pieces for source in sentence.sources)


def _is_particular(name: str, sentence: Sentence) -> bool:
    """取引銀行 has the form of a name too. It is taken for one where the source has another bank."""
    kind = _BODY.search(name)
    return not kind or kind[0] in "県市" or any(kind[0] in line.text for line in sentence.near[:2])


def _has_latin(name: str, sentence: Sentence) -> bool:
    parts, sources = name_parts(name), sentence.sources
    if len(parts) > 1 and any(_has_place(source, " ".join(parts)) for source in sources):
        return True
    unknown = [part for part in parts if not any(_has_word(source, part) for source in sources)]
    initials = "".join(part[0] for part in parts).lower()
    if not unknown or (len(parts) > 1 and any(initials in source.vocabulary for source in sources)):
        return True
    return len(unknown) < len(parts) and not (
        len(parts) == 2 and _is_someone_else(parts, unknown[0], sentence)
    )


def _has_word(source: IndexedSource, word: str) -> bool:
    root = stem(word.lower())
    if root in source.vocabulary:
        return True
    if word.isupper() and word.isalpha():  # WHO for World Health Organization.
        spelled = r"(?:\.|[a-z]+[ -](?:(?:of|and|for|the) )*)".join(word)
        if re.search(spelled, source.original.text):
            return True
    if _has_place(source, word) or any(
        stem(form) in source.vocabulary for form in _other_forms(word.lower())
    ):
        return True
    # G7 for G-7, or a word of TarnNews. Niger is not in Nigeria.
    letters, site = squeeze(word), squeeze(f"{source.original.publisher} {site_of(source.original.url)}")
    spelled = "[-. ]?".join(map(re.escape, word))
    return letters in site or (
        letters in source.squeezed and bool(re.search(f"{spelled}(?![a-z])", fold(source.original.text)))
    )


def _has_place(source: IndexedSource, name: str) -> bool:
    names = _PLACES.get(name.lower(), "").split("|")
    spelled = (r"\.?".join(each.upper()) if len(each) < 4 else each.title() for each in names if each)
    return any(re.search(rf"\b{each}\b", source.original.text) for each in spelled)


def _other_forms(word: str) -> Iterator[str]:
    """Japanese for Japan, and China for Chinese."""
    for ending in en.DEMONYM_ENDINGS:
        yield from (word + ending, word.rstrip("aeoy") + ending)
        if word.endswith(ending) and len(base := word.removesuffix(ending)) > 3:
            yield from (base + last for last in ("", *"aeoy"))


def _is_someone_else(parts: list[str], unknown: str, sentence: Sentence) -> bool:
    """Jane Smith, where the source has only John Smith."""
    first, last = map(re.escape, parts)
    other = re.compile(
        rf"{first} ({_CAPITALISED})"
        if unknown == parts[1]
        else rf"(?<=\w )({_CAPITALISED}) {last}|^({_CAPITALISED}) {last}"
    )
    found = (
        match[match.lastindex or 0] for line in sentence.near[:2] for match in other.finditer(line.folded)
    )
    return any(name_parts(word) and word[:3] != unknown[:3] for word in found)


def _matters(start: int, end: int, sentence: Sentence) -> bool:
    """In a sentence that is otherwise borne out, a lone word is mostly background: a country, a rank.

    It matters there if it speaks, says where or by whom, or stands where the source has another name.
    """
    text = sentence.folded
    name = text[start:end]
    if count_wide(text):  # Japanese has SNS and IT for common nouns.
        is_acronym = name.isupper() and name.isalpha()
        return not is_acronym or bool(find_substitution(sentence, start, end))
    if sentence.word_overlap < WELL_BORNE_OUT or _SPEAKS.match(text, end):
        return True
    is_full_name = len(name_parts(name)) > 1 and name.lower() not in _PLACES
    follows_first_word = start > 0 and text[:start].istitle() and name_parts(text[:start]) != []
    if is_full_name or follows_first_word or _PREPOSITION.search(text, max(start - 6, 0), start):
        return True
    return any(_names_in_its_place(start, end, sentence))


def _names_in_its_place(start: int, end: int, sentence: Sentence) -> Iterator[str]:
    """Those that the likeliest line has beside the same word, and that the sentence lacks."""
    sides = _neighbours(sentence.folded, start, end)
    return (
        other[0]
        for line in sentence.near[:1]
        for other in LATIN_NAME.finditer(line.folded)
        if not stems(other[0]) <= sentence.stems
        and not stems(other[0]) & (sentence.stems - stems(sentence.folded[start:end]))
        and name_parts(other[0])
        and sides & _neighbours(line.folded, *other.span())
    )


def _replaced_opener(word: re.Match[str], sentence: Sentence) -> Finding | None:
    """A first word that the source lacks, where it has one that is a name in mid-sentence too."""
    if not word[0].isascii() or _COMMON_ENDING.search(word[0]):
        return None
    for other in _names_in_its_place(*word.span(), sentence):
        line = sentence.near[0]
        if re.search(rf"[a-z,] {re.escape(other)}\b", line.source.original.text):
            return Finding(
                "word_replaced", {"said": word[0], "theirs": other, "source": line.source.number}, line=line
            )
    return None


def _neighbours(text: str, start: int, end: int) -> set[tuple[int, str]]:
    beside = (text[:start].lower().removesuffix(" the ").split()[-1:], re.findall(r"^ (\w+)", text[end:]))
    return {
        (side, word) for side, words in enumerate(beside) for word in words if word not in ("the", "a", "and")
    }
