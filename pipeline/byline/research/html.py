"""A page's main text, without its menus and comments."""

from contextlib import suppress
from datetime import date, timedelta
from itertools import islice
from urllib.parse import urldefrag, urljoin

from charset_normalizer import detect
from lxml.html import HtmlElement
from trafilatura import bare_extraction, load_html
from trafilatura.settings import Document as Extracted
from w3lib.encoding import html_to_unicode

from byline.research.dates import read_date
from byline.research.extraction import Document, Unreadable
from byline.research.paragraphs import one_line
from byline.source import Link, Source, is_web

_ANCHORS = "//a[@href][not(ancestor::nav or ancestor::footer)]"
_MOST_LINKS = 1000
_LONGEST_ANCHOR = 200


def read(document: Document) -> Source:
    _, markup = html_to_unicode(
        document.content_type, document.body, auto_detect_fun=lambda body: detect(body)["encoding"]
    )
    if (tree := load_html(markup)) is None:
        raise Unreadable("no main text")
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
