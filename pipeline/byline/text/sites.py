"""Reading a site that someone named."""

import re

from byline.errors import UsageError
from byline.source import is_web, site_of

_DOMAIN = re.compile(r"[\w-]+(?:\.[\w-]+)+")


def parse_site(typed: str) -> str:
    """`example.com`, `*.example.com`, `site:example.com`, or any address there."""
    site = site_of(typed if is_web(typed) else f"https://{typed.removeprefix('site:').lstrip('*.')}")
    if not (_DOMAIN.fullmatch(site) or site == "localhost"):
        raise UsageError(f"{typed[:80]!r} is not a domain. Write it like example.com.")
    return site
