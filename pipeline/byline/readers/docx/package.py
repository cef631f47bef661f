"""The XML parts of a Word file. python-docx refuses Strict Open XML, and links within the document."""

import posixpath
from zipfile import BadZipFile

from lxml import etree
from lxml.etree import _Element as Element

from byline.readers import Unreadable
from byline.readers.office import open_archive

_USUAL = "http://schemas.openxmlformats.org"
W = f"{{{_USUAL}/wordprocessingml/2006/main}}"
M = f"{{{_USUAL}/officeDocument/2006/math}}"
R = f"{{{_USUAL}/officeDocument/2006/relationships}}"
_STRICT = {"wordprocessingml/main": W, "officeDocument/math": M, "officeDocument/relationships": R}


class Package:
    def __init__(self, content: bytes) -> None:
        try:
            self._archive = open_archive(content)
        except BadZipFile as error:
            raise Unreadable("damaged, locked with a password, or not a docx file") from error
        self._names = {name.lower(): name for name in self._archive.namelist()}
        self.main = self.related("", "officeDocument")
        self.document = self.xml(self.main)
        if self.document.tag != f"{W}document":
            raise Unreadable("not a docx file")

    def xml(self, part: str) -> Element:
        """A part that is missing is empty."""
        if part.lower() not in self._names:
            return etree.Element("missing")
        content = self._archive.read(self._names[part.lower()])
        for strict, usual in _STRICT.items():
            content = content.replace(f"http://purl.oclc.org/ooxml/{strict}".encode(), usual[1:-1].encode())
        return etree.fromstring(content, etree.XMLParser(resolve_entities=False, remove_comments=True))

    def related(self, part: str, kind: str) -> str:
        """The name of the part that holds, say, the "styles" or the "footnotes" of `part`."""
        for relation in self._relations(part):
            if relation.get("Type", "").endswith(f"/{kind}"):
                path = posixpath.join("/", posixpath.dirname(part), relation.get("Target", ""))
                return str(posixpath.normpath(path).lstrip("/"))
        return ""

    def links(self, part: str) -> dict[str, str]:
        return {relation.get("Id"): relation.get("Target", "") for relation in self._relations(part)}

    def _relations(self, part: str) -> Element:
        folder, name = posixpath.split(part)
        return self.xml(posixpath.join(folder, "_rels", f"{name}.rels"))


def value(element: Element | None, path: str, otherwise: str = "") -> str:
    """The `w:val` of the element at a path such as "pPr/pStyle"."""
    for name in path.split("/"):
        element = None if element is None else element.find(W + name)
    return otherwise if element is None else str(element.get(f"{W}val", "true"))


def integer(element: Element | None, path: str, otherwise: int) -> int:
    written = value(element, path)
    return int(written) if written.removeprefix("-").isdecimal() else otherwise
