"""Links as reports write them, and the page that each one means."""

import re
from html import unescape
from urllib.parse import unquote

from byline.source import is_web, site_of

_LABEL = r"(?:\\.|[^\[\]\\]|\[(?:\\.|[^\[\]\\]){0,200}\]){0,500}+"
_TARGET = r"<[^<>\n]{1,2000}>|(?:\\.|[^\s()\\]|\([^\s()]{0,200}\)){1,4000}+"
# Japanese may follow an address with no space, so it belongs to the address only at the start of a part.
_BARE = (
    r"(?:https?://|(?<![\w./@])www\.)"
    r"(?:\\[_&#~=.-]|[!#-'+-;=?-Z_a-z~]|\([!-'*-~]{0,80}\)|(?<=[/=_])(?![ぁ-ん])\w+)+(?<![.,;:!?'])"
)
# A picture is matched only to be passed over.
LINK = re.compile(
    r"(?P<picture>!(?!\[\W*\d{1,3}\W*\]))?"
    rf"""\[(?P<label>{_LABEL})\]\( *(?P<target>{_TARGET})(?: +"[^\n]*?")? *\)"""
    r"""|<a\b[^<>]{0,500}?\bhref=["'](?P<href>[^"'<>]+)["'][^<>]*>(?P<anchor>.{0,500}?)</a>"""
    rf"|<(?P<bracketed>https?://[^\s<>]+)>|(?P<bare>{_BARE})",
    re.IGNORECASE,
)

_ADDRESS = re.compile(r"[*_]*https?\\?://", re.IGNORECASE)
_DOI = re.compile(r"\bdoi: ?(10\.\d{4,9}/\S+[^\s.,;])", re.IGNORECASE)
# Google Docs and Gemini wrap the links that they export.
_THROUGH_GOOGLE = re.compile(
    r"https://www\.google\.com/(?:url|search)\?(?:[^#]*&)?(?:q|url)=(https?(?::|%3A)[^&#]+)"
)
_TRACKING = re.compile(
    r"(?:utm_\w+|(?:fb|g|d|ms|y|tw|tt)clid|[gw]braid|mc_[ce]id|igshid|srsltid|_ga|_gl|_hsenc|_hsmi|mkt_tok"
    r"|ref_src|ocid|cmpid|smid|n_cid|msockid|gad_\w+|at_(?:medium|campaign)|_bhlid|guccounter|trk|spm)(?:=|$)"
    r"|(?:ref|source)=(?:chatgpt|perplexity|copilot)",
    re.IGNORECASE,
)


def label_of(link: re.Match[str]) -> str:
    """The words that a reader sees. A link that shows its address has none."""
    label = link["label"] or link["anchor"] or ""
    return "" if _ADDRESS.match(label) else label


def is_whole_sentence(label: str) -> bool:
    """A page's title has capitals throughout, or no full stop."""
    return bool(re.search(r"。$| [a-z]+\b.* [a-z]+\b.*\.$", label))


def target_of(link: re.Match[str]) -> str:
    written = link["target"] or link["href"] or link["bracketed"] or link["bare"]
    target = re.sub(r"\\(\W|_)", r"\1", written.strip("<>"))
    # Only entities with their semicolon: `&copy=1` is a parameter.
    target = re.sub(r"&#?\w+;", lambda entity: unescape(entity[0]), target)
    if wrapped := _THROUGH_GOOGLE.match(target):
        return unquote(wrapped[1])
    return f"https://{target}" if target.lower().startswith("www.") else target


def addresses_in(text: str) -> list[str]:
    targets = [target_of(link) for link in LINK.finditer(text) if not link["picture"]]
    return list(filter(is_web, targets)) or [f"https://doi.org/{doi}" for doi in _DOI.findall(text)]


def without_tracking(url: str) -> str:
    """Also without its fragment. The other parameters stay as they are spelt."""
    page, _, query = url.partition("#")[0].partition("?")
    kept = "&".join(part for part in query.split("&") if part and not _TRACKING.match(part))
    return f"{page}?{kept}" if kept else page


def page_key(url: str) -> str:
    """The same for every spelling of one page's address."""
    page, _, query = without_tracking(url).partition("?")
    host, _, path = page.partition("://")[2].partition("/")
    port = re.search(r":(?!80$|443$)\d+$", host)
    parameters = "&".join(sorted(query.split("&")))
    return f"{site_of(url) or host}{port[0] if port else ''}/{unquote(path).rstrip('/')}?{parameters}"
