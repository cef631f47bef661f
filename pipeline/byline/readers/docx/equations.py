"""An equation of Word's, written out on one line."""

import re

from lxml.etree import _Element as Element

from byline.readers.docx.package import M, W
from byline.readers.runs import lowered, power


def equation(element: Element) -> str:
    def part(name: str) -> str:
        return "".join(map(equation, element.iterchildren(M + name)))

    def sign(name: str, usual: str) -> str:
        found = element.find(f"*/{M}{name}")
        return usual if found is None else str(found.get(f"{M}val", ""))

    match element.tag.rpartition("}")[2]:
        case "t":
            return element.text or ""
        case "f":
            return f" {_grouped(part('num'))}/{_grouped(part('den'))} "
        case "sSup" | "sSub" | "sSubSup":
            return part("e") + lowered(part("sub")) + power(part("sup"))
        case "sPre":
            return " " + lowered(part("sub")) + power(part("sup")) + part("e")
        case "rad":
            return f"{power(part('deg'))}√{_grouped(part('e'))}"
        case "nary":
            return f"{sign('chr', '∫')}{lowered(part('sub'))}{power(part('sup'))} {part('e')}"
        case "d":
            inner = sign("sepChr", "|").join(map(equation, element.iterchildren(f"{M}e")))
            return sign("begChr", "(") + inner + sign("endChr", ")")
        case "m" | "mr" | "eqArr" | "func" | "limLow" | "limUpp" | "oMathPara":
            return " ".join(filter(None, map(equation, element)))
        case _:
            return "" if element.tag == f"{W}del" else "".join(map(equation, element))


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.,]*", text) else f"({text})"
