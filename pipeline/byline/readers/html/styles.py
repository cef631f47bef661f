"""How an element is shown, as far as its tag, its attributes and the page's own style sheets tell."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

from lxml.html import HtmlElement


class Look(Enum):
    ABSENT = auto()
    BLANK = auto()  # It takes up its place, but is invisible or struck out.
    RAISED = auto()
    LOWERED = auto()
    BLOCK = auto()
    INLINE = auto()


BLOCK_TAGS = frozenset(
    """address article aside blockquote body br caption center dd details dialog div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol p pre section summary table
    tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
_NEVER_SHOWN = """head title script style noscript template svg select datalist textarea iframe audio video
    canvas rt rp rtc annotation annotation-xml ix:header"""
_BY_TAG = {
    **dict.fromkeys(BLOCK_TAGS, Look.BLOCK),
    **dict.fromkeys(_NEVER_SHOWN.split(), Look.ABSENT),
    **dict.fromkeys(("del", "s", "strike"), Look.BLANK),
    "sup": Look.RAISED,
    "sub": Look.LOWERED,
}
UNSEEN = (Look.ABSENT, Look.BLANK)
_SHIFTS = (Look.RAISED, Look.LOWERED)
_ABOVE_ZERO = r"(?=[\d.]*[1-9])"
_DECLARATIONS = {
    Look.ABSENT: r"display:none|mso-hide:all",
    Look.BLANK: r"visibility:(?:hidden|collapse)|text-decoration(?:-line)?:[^;]*line-through",
    Look.RAISED: rf"vertical-align:(?:super|\+?{_ABOVE_ZERO})|font-variant-position:super",
    Look.LOWERED: rf"vertical-align:(?:sub|-{_ABOVE_ZERO})",
    Look.BLOCK: r"display:(?:block|flex|grid|list-item|table)(?:[;!]|$)",
    Look.INLINE: r"display:inline(?:[;!]|$)",
}
_LOOKS = {look: re.compile(rf"(?:^|;)(?:{pattern})") for look, pattern in _DECLARATIONS.items()}
_OFFSET = re.compile(rf"(?:^|;)(top|bottom):(-?){_ABOVE_ZERO}")
_NO_SIZE = re.compile(r"(?:^|;)(?:font-size|opacity):0(?:px|pt|em)?(?:[;!]|$)")
_STRUCK_CLASSES = ("line-through", "strike", "strikethrough", "text-decoration-line-through")
_OF_INTEREST = re.compile(r"(?:display|visibility|text-decoration(?:-line)?|vertical-align)\s*:[^;]*")
_SIMPLE_SELECTOR = re.compile(r"(?:^|,)\s*([a-z\d]*)([.#][\w-]+)\s*(?=,|$)")
_LAST_NAMES = re.compile(r"[.#][\w-]+(?=[^\s>+~,]{0,100}\s*(?:,|$))")
_COMMENT = re.compile(r"/\*.*?(?:\*/|$)|<!--|-->", re.DOTALL)


class Styles:
    """Of a style sheet, only the rules for one class or one id count, and only where no other undoes them."""

    def __init__(self, tree: HtmlElement) -> None:
        self._rules: dict[str, dict[str, Look]] = defaultdict(dict)  # By ".class" or "#id", then by tag.
        for name in _STRUCK_CLASSES:
            self._rules[f".{name}"][""] = Look.BLANK
        showing: list[str] = []
        for selectors, declaration, is_conditional in _rules_in(tree):
            if (look := _declared(declaration)) in (*UNSEEN, *_SHIFTS):
                for tag, name in () if is_conditional else _SIMPLE_SELECTOR.findall(selectors):
                    self._rules[name][tag] = look
            elif declaration.startswith(("display", "visibility")):
                showing.append(selectors)
        for name in self._rules.keys() & _LAST_NAMES.findall(",".join(showing)):
            self._rules[name] = {tag: look for tag, look in self._rules[name].items() if look in _SHIFTS}

    def look_of(self, element: HtmlElement) -> Look:
        usual = _BY_TAG.get(element.tag, Look.INLINE)
        if usual in UNSEEN or not (attributes := dict(element.items())):
            return usual
        if attributes.get("hidden", "until-found") != "until-found":
            return Look.ABSENT
        style = attributes.get("style", "")
        look = (_declared(style) if style else None) or self._by_rule(element.tag, attributes)
        # On a box, a size of zero only closes the gaps between its children.
        if style and not len(element) and _NO_SIZE.search(style.replace(" ", "")):
            return Look.BLANK
        if look is None or look in UNSEEN:
            return look or usual
        is_moved_box = look in _SHIFTS and usual is Look.BLOCK and "inline" not in style
        return usual if usual in _SHIFTS or is_moved_box else look

    def _by_rule(self, tag: str, attributes: dict[str, str]) -> Look | None:
        names = ["." + name for name in attributes.get("class", "").split()]
        for name in ("#" + attributes.get("id", ""), *names):
            if name in self._rules and (look := self._rules[name].get(tag) or self._rules[name].get("")):
                return look
        return None


@lru_cache(maxsize=1024)
def _declared(style: str) -> Look | None:
    style = "".join(style.lower().split())
    look = next((look for look, pattern in _LOOKS.items() if pattern.search(style)), None)
    # Filings raise a mark by moving it.
    is_moved = "position:relative" in style and "font-size" in style
    if look in (None, Look.INLINE) and is_moved and (offset := _OFFSET.search(style)):
        return Look.RAISED if (offset[1] == "top") == bool(offset[2]) else Look.LOWERED
    return look


def _rules_in(tree: HtmlElement) -> Iterator[tuple[str, str, bool]]:
    """Selectors, one of their declarations, and whether it holds only for some screens."""
    for sheet in tree.xpath("//style[not(ancestor::noscript)]"):
        depth = int(sheet.get("media", "all") not in ("all", "screen", ""))
        for rule in _COMMENT.sub("", sheet.text or "").split("}"):
            depth += rule.count("{") - 1
            selectors, _, declarations = rule.rpartition("{")
            for declaration in _OF_INTEREST.findall(declarations):
                yield selectors.rpartition("{")[2].rpartition(";")[2], declaration, depth > 0
