"""A page's main text, without its menus and comments."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, timedelta
from itertools import islice
from urllib.parse import urldefrag, urljoin

import requests  # noqa: F401 (It silences a warning about SOCKS that importing trafilatura sets off.)
from lxml.html import HtmlElement
from trafilatura import bare_extraction, load_html
from trafilatura.settings import Document as Extracted
from w3lib.encoding import html_to_unicode

from byline.readers import Document, Unreadable
from byline.readers.dates import read_date
from byline.source import Link, Source, is_web
from byline.text.paragraphs import as_markdown, source_line
from byline.text.passages import is_sentence
from byline.text.scripts import UNSPACED, count_tokens, join

_WHOLE_PAGE = re.compile(r"<(?:html|head|body)\b", re.IGNORECASE)
_JAPANESE = f"[{UNSPACED}、。「」（）]"
# A line break in the markup would become a space in the middle of a word.
_WRAPPED_JAPANESE = re.compile(
    rf"(<pre\b.*?(?:</pre>|$))|\n(?<={_JAPANESE}\n)[ \t]*(?={_JAPANESE})", re.I | re.S
)
_DATELINE = re.compile(
    r"(?:(?:公開|掲載|発表)日?[：: ]*)?" r"(?:令和.\d?|\d{4})年\d\d?月\d\d?日(?:[(（].[)）])?[\d:時分 ]*"
)
_ANCHORS = "//a[@href][not(ancestor::nav or ancestor::footer)]"
_MOST_LINKS = 1000
_LONGEST_ANCHOR = 200
_SHORTEST_PAGE = 50  # Tokens.
_UNREAD = (
    "//head | //script | //noscript | //style | //template | //nav | //body/footer | //rt | //rp | //del"
)
_AROUND_OUR_ARTICLE = (
    "//aside | //main/header/*[not(self::h1)] | //main/section | //main/p | //article//span[@class='flag']"
)
_BREAK = "\u2029"
_BLOCKS = "p div br li dt dd tr caption blockquote pre section article header footer aside figcaption"
# What goes before and after an element's text.
_HEADINGS = {f"h{level}": (f"{_BREAK}{'#' * level} ", _BREAK) for level in range(1, 7)}
_MARKUP = {
    **dict.fromkeys([*_BLOCKS.split(), *_HEADINGS], (_BREAK, _BREAK)),
    **dict.fromkeys(("td", "th"), ("", " | ")),
}


def read(document: Document) -> Source:
    tree = _tree(document)
    page = bare_extraction(
        tree,
        url=document.url if is_web(document.url) else None,
        favor_precision=True,
        include_comments=False,
        with_metadata=True,
        date_extraction_params={
            "extensive_search": False,  # It would take any date in the text for the page's own.
            "original_date": True,
            "max_date": str(date.today() + timedelta(days=2)),  # In Japan it may be tomorrow already.
        },
    )
    links = _links(tree, document.url)
    if not isinstance(page, Extracted) or not page.text:
        return _without_an_article(tree, document.url, links)
    return Source(
        page.text,
        title=page.title or "",
        publisher=page.sitename or "",
        published=_published(page, document),
        links=links,
    )


def draft(document: Document) -> str:
    """Nothing is judged to be clutter here: a sentence left out would go unchecked."""
    tree = _tree(document)
    if tree.xpath("//meta[@name='generator'][@content='byline']"):
        for element in tree.xpath(_AROUND_OUR_ARTICLE):
            element.drop_tree()
    return as_markdown(_blocks(tree, _MARKUP | _HEADINGS))


def _published(page: Extracted, document: Document) -> date | None:
    lines = (page.text or "").splitlines()
    if page.date:
        # For want of a better one, trafilatura takes a date from the middle of a sentence.
        told = sum(line.count(page.date) for line in lines if is_sentence(line))
        if not told or told != document.body.count(page.date.encode()):
            return read_date(page.date)
    # Nor does it read a Japanese dateline.
    return next((read_date(line) for line in lines[:3] if _DATELINE.fullmatch(line.strip())), None)


def _without_an_article(tree: HtmlElement, url: str, links: tuple[Link, ...]) -> Source:
    """All that a front page or a bare list shows."""
    title = tree.xpath("string(//title)")
    text = "\n".join(_blocks(tree, _MARKUP))
    # So little is a notice about scripts or cookies, and the search snippet says more.
    if is_web(url) and count_tokens(source_line(text)) < _SHORTEST_PAGE:
        raise Unreadable("no main text")
    return Source(text, title=title, links=links)


def _blocks(tree: HtmlElement, markup: Mapping[str, tuple[str, str]]) -> list[str]:
    for element in tree.xpath(_UNREAD):
        element.drop_tree()
    for element in tree.iter("*"):
        opening, closing = markup.get(element.tag, ("", ""))
        element.text, element.tail = opening + (element.text or ""), closing + (element.tail or "")
    blocks = tree.text_content().split(_BREAK)
    return [join([line.strip() for line in block.splitlines()]).removesuffix("|") for block in blocks]


def _tree(document: Document) -> HtmlElement:
    _, markup = html_to_unicode(document.content_type, document.body, url=document.url)
    markup = _WRAPPED_JAPANESE.sub(r"\1", markup.replace("\r\n", "\n"))
    # It refuses a lone paragraph that does not say that it is HTML.
    if (tree := load_html(markup if _WHOLE_PAGE.search(markup) else f"<html><body>{markup}")) is None:
        raise Unreadable("no main text")
    return tree


def _links(tree: HtmlElement, url: str) -> tuple[Link, ...]:
    base = tree.xpath("string(//base/@href)")
    links: dict[str, Link] = {}
    for anchor in tree.xpath(_ANCHORS):
        with suppress(ValueError):
            target = urldefrag(urljoin(urljoin(url, base), anchor.get("href").strip())).url
            text = source_line(anchor.text_content())[:_LONGEST_ANCHOR]
            if text and is_web(target) and target != url:
                links.setdefault(target, Link(text, target))
    return tuple(islice(links.values(), _MOST_LINKS))
