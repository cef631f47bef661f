"""`<title>` and `<body>` in an `<article>`, for a publishing system."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from byline.article import Article, Citations
from byline.render.view import Listing, view_of


def render(article: Article, citations: Citations) -> str:
    view = view_of(article, citations)
    root = Element("article", status=view.status)
    if view.digest_notice:
        root.set("note", view.digest_notice)
    SubElement(root, "title").text = view.title
    SubElement(root, "body").text = view.text if view.has_article else ""
    if not view.has_article:
        if view.text:
            SubElement(root, "summary").text = view.text
        for problem in (*view.problems, *view.advice):
            SubElement(root, "problem").text = problem
    if view.sources:
        SubElement(root, "sources").extend(map(_source, view.sources))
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
