"""A page's main text, without its menus and comments."""

import re
from contextlib import suppress
from datetime import date, timedelta
from itertools import islice
from urllib.parse import urldefrag, urljoin

from lxml.html import HtmlElement
from trafilatura import bare_extraction, load_html
from trafilatura.settings import Document as Extracted
from w3lib.encoding import html_to_unicode

from byline.research.dates import read_date
from byline.research.extraction import Document, Unreadable
from byline.research.paragraphs import as_markdown, one_line
from byline.source import Link, Source, is_web
from byline.text.scripts import join

_WHOLE_PAGE = re.compile(r"<(?:html|head|body)\b", re.IGNORECASE)
_ANCHORS = "//a[@href][not(ancestor::nav or ancestor::footer)]"
_MOST_LINKS = 1000
_LONGEST_ANCHOR = 200
_NOT_OF_A_DRAFT = "//head | //script | //style | //template | //nav | //body/footer | //rt | //rp | //del"
_BREAK = "\u2029"
_BLOCKS = "p div br li dt dd tr caption blockquote pre section article header footer aside figcaption"
_MARKUP = {
    **dict.fromkeys(_BLOCKS.split(), (_BREAK, _BREAK)),
    **{f"h{level}": (f"{_BREAK}{'#' * level} ", _BREAK) for level in range(1, 7)},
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
    if not isinstance(page, Extracted):
        raise Unreadable("no main text")
    return Source(
        page.text or "",
        title=page.title or "",
        publisher=page.sitename or "",
        published=read_date(page.date),
        links=_links(tree, document.url),
    )


def draft(document: Document) -> str:
    """Nothing is judged to be clutter here: a sentence left out would go unchecked."""
    tree = _tree(document)
    for element in tree.xpath(_NOT_OF_A_DRAFT):
        element.drop_tree()
    for element in tree.iter("*"):
        opening, closing = _MARKUP.get(element.tag, ("", ""))
        element.text, element.tail = opening + (element.text or ""), closing + (element.tail or "")
    return as_markdown(_without_wrapping(block) for block in tree.text_content().split(_BREAK))


def _without_wrapping(block: str) -> str:
    return join([line.strip() for line in block.splitlines()]).removesuffix("|")


def _tree(document: Document) -> HtmlElement:
    _, markup = html_to_unicode(document.content_type, document.body, url=document.url)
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
            text = one_line(anchor.text_content())[:_LONGEST_ANCHOR]
            if text and is_web(target) and target != url:
                links.setdefault(target, Link(text, target))
    return tuple(islice(links.values(), _MOST_LINKS))
