"""A quotation belongs to its speaker."""

import re
from collections.abc import Iterator

from byline.checks.findings import Finding
from byline.checks.rules.names import JAPANESE_NAME, LATIN_NAME, name_parts
from byline.checks.rules.quotations import QUOTED, quotations_in
from byline.checks.sentence import Sentence
from byline.checks.source_index import SourceSentence
from byline.checks.words import en, ja
from byline.text.folding import squeeze
from byline.text.scripts import count_wide

_SAYS_AFTER = re.compile(
    rf"(?:,[^,]{{1,120}},| \([^()]{{1,40}}\))?(?: (?:has|had|also|later))? (?:{en.SAYING})\b"
)
_SAYS_BEFORE = re.compile(
    r"(?:(?:, |\W )(?:said|says|wrote|added|according to)|^According to)"
    r" (?:[a-z]+ ){0,3}(?:[A-Z][a-z]{1,3}\. )?$"
)
_PRONOUN = re.compile(rf"(?i)\b(?:{en.PRONOUNS}) (?:{en.SAYING})\b")
_SUBJECT = re.compile(rf"(?:{ja.TITLES})(?:\([^()]*\))?[はがも]")
_LINES_BACK = 4


def wrong_speaker(sentence: Sentence) -> Iterator[Finding]:
    quotations = quotations_in(sentence)
    own = _speakers(sentence.folded) if quotations else []
    for words in quotations if own else ():
        lines = [line for line in sentence.near if squeeze(words) in squeeze(line.text)]
        lines = lines or [line for source in sentence.sources for line in source.find(words)[:1]]
        others = [_other_speaker(line, own, sentence) for line in lines]
        if others and all(others):
            values = {"said": own[0], "theirs": others[0]}
            yield Finding("speaker", {**values, "source": lines[0].source.number}, line=lines[0])


def _other_speaker(line: SourceSentence, own: list[str], sentence: Sentence) -> str:
    """Who says it, unless that may be one of `own`. "She said", or no word at all, goes on from earlier."""
    source, is_referred = line.source, _PRONOUN.search(line.folded)
    is_bare = not any(map(str.isalpha, _unquoted(line.folded)))
    for at in range(line.at, max(line.at - _LINES_BACK, -1), -1):
        earlier = source.line(at)
        if any(_is_in(name, earlier.folded) for name in own):
            break
        if not is_referred and source.line_number(earlier) != source.line_number(line):
            break
        if theirs := _speakers(earlier.folded):
            return "" if any(_is_in(name, sentence.folded) for name in theirs) else theirs[0]
        if not (is_referred or is_bare):
            break
    return ""


def _speakers(text: str) -> list[str]:
    text = _unquoted(text)
    if count_wide(text):
        people = (each for each in re.finditer(JAPANESE_NAME, text) if each["person"])
        subjects = (each for each in people if _SUBJECT.match(text, each.end("person")))
        return [each[0] for each in subjects if not re.search(ja.NO_NAMES, each["person"])]
    return [
        name[0]
        for name in LATIN_NAME.finditer(text)
        if name_parts(name[0])
        and (_SAYS_AFTER.match(text, name.end()) or _SAYS_BEFORE.search(text, 0, name.start()))
        and not (text[: name.start()].strip(' "') == "" and name[0].endswith("s") and " " not in name[0])
    ]


def _is_in(name: str, text: str) -> bool:
    """By any part of it: a surname is enough."""
    parts = [name[:2], *name.split("・")[1:]] if count_wide(name) else name_parts(name)
    return any(part[: 3 if "・" in name else None] in _unquoted(text) for part in parts)


def _unquoted(text: str) -> str:
    return QUOTED.sub('""', text)
