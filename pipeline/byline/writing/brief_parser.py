"""From a topic and settings to a brief."""

import re
import unicodedata
from dataclasses import replace
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from byline.brief import Brief, Length
from byline.errors import UsageError
from byline.settings import Settings
from byline.source import is_web, site_of
from byline.text.languages import language_for, parse_language, translation_asked
from byline.text.lengths import default_length, length_in_topic, parse_length
from byline.text.since import parse_since
from byline.text.sites import parse_site

LONGEST_TOPIC = 20_000
_RECENT_DAYS = 31
_RECENT = re.compile(
    r"\b(?:latest|breaking|today|yesterday|this (?:week|month)|right now|recent|news(?! (?:article|story)))\b"
    r"|最新|速報|今日|本日|昨日|今週|今月|最近|いま|ニュース(?!記事)",
    re.IGNORECASE,
)
_RESIZE = re.compile(
    r"\b(?:short|long|brief|trim|cut|tight|condens|expand|lengthen|half|halve|double|add|drop|remov|delet)"
    r"|短|長く|簡潔|詳しく|削|縮め|増や|減ら|半分|追加|加え|足し",
    re.IGNORECASE,
)
_CLAUSES = re.compile(r"[.,;] | and (?!\d)|[。、\n]")
# "Add 100 words" and リードを100字に do not give the article's length.
_OF_A_PART = re.compile(
    r"\b(?:add|by|another|extra|more|fewer|lead|intro\w*|paragraphs?|sections?|sentences?|title|headline|quote)\b"
    r"(?<!no more)(?<!or more)(?<!or fewer)|\b(?:cut|trim|drop|remove) (?:about |around )?\d"
    r"|足[しす]|追加|加[え筆]|字(?:ほど|程度|[くぐ]らい)?(?:削|増|減)|リード|前文|段落|見出し|タイトル",
    re.IGNORECASE,
)


def today_in(timezone: str, moment: datetime | None = None) -> date:
    try:
        return (moment or datetime.now(UTC)).astimezone(ZoneInfo(timezone) if timezone else None).date()
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UsageError(f"There is no time zone {timezone!r}. Name one such as Asia/Tokyo or UTC.") from None


def typed_text(text: object, what: str) -> str:
    """A topic or an instruction, within the limit."""
    if not (isinstance(text, str) and text.strip()):
        raise UsageError(f"The {what} is empty, or is not text. Say in words what you want.")
    if len(text) > LONGEST_TOPIC:
        raise UsageError(
            f"The {what} has {len(text):,} characters, over the limit of {LONGEST_TOPIC:,}. "
            "Shorten it, and give long material with --docs."
        )
    if any(unicodedata.category(character) == "Cs" for character in text):
        raise UsageError(f"The {what} is not valid Unicode. Set the terminal to UTF-8.")
    return text.strip()


def brief_for(topic: str, settings: Settings, today: date) -> Brief:
    topic = typed_text(topic, "topic")
    language = parse_language(settings.language) if settings.language else language_for(topic)
    length = parse_length(settings.length, language) if settings.length else length_in_topic(topic, language)
    since = parse_since(settings.since, today) if settings.since else None
    for url in settings.url:
        if not (is_web(url) and site_of(url)):
            raise UsageError(
                f"{url!r} is not a web address. Begin it with https://, or use --docs for a file."
            )
    return Brief(
        topic,
        language,
        length or default_length(language),
        today,
        settings.style,
        since,
        recent=(today - since).days <= _RECENT_DAYS if since else bool(_RECENT.search(topic)),
        urls=settings.url,
        prefer_sites=tuple(map(parse_site, settings.prefer_site)),
        ban_sites=tuple(map(parse_site, settings.ban_site)),
    )


def amended(brief: Brief, instruction: str, typed_length: str, today: date) -> Brief:
    """An editor who asks for "shorter" must not have the check ask for the old length back."""
    language = translation_asked(instruction) or brief.language
    length = brief.length if language == brief.language else default_length(language)
    if _RESIZE.search(instruction):
        length = replace(length, asked=False)
    if typed_length:
        asked: Length | None = parse_length(typed_length, language)
    else:
        clauses = (each for each in _CLAUSES.split(instruction) if not _OF_A_PART.search(each))
        asked = length_in_topic(". ".join(clauses), language)
    return replace(brief, language=language, length=asked or length, today=today)
