"""`<title>` and `<body>` in an `<article>`, for a publishing system."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from byline.article import Article, Citations
from byline.render.edition import Listing, edition_of


def render(article: Article, citations: Citations) -> str:
    edition = edition_of(article, citations)
    root = Element("article", status=edition.status)
    if edition.digest_notice:
        root.set("note", edition.digest_notice)
    SubElement(root, "title").text = edition.title
    SubElement(root, "body").text = edition.text if edition.has_article else ""
    if not edition.has_article:
        if edition.text:
            SubElement(root, "summary").text = edition.text
        for problem in (*edition.problems, *edition.advice):
            SubElement(root, "problem").text = problem
    if edition.sources:
        SubElement(root, "sources").extend(map(_source, edition.sources))
    indent(root)
    return tostring(root, encoding="unicode", short_empty_elements=False) + "\n"


def _source(source: Listing) -> Element:
    attributes = {
        "id": str(source.id),
        "url": source.link,
        "publisher": source.publisher,
        "published": source.published.isoformat() if source.published else "",
        "undated": "" if source.published else "true",
        "snippet": "true" if source.snippet else "",
    }
    element = Element("source", {name: value for name, value in attributes.items() if value})
    element.text = source.name
    return element
