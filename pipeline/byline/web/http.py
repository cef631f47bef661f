"""One HTTP request for a page, within limits, and never to a private address that the user did not allow."""

import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from urllib.parse import urldefrag, urljoin, urlsplit

import requests
import urllib3
from requests_hardened.ip_filter import InvalidIPAddress

from byline.errors import UsageError
from byline.source import is_web
from byline.web.session import Session

AGENT = "byline"


class PageError(Exception):
    """Why a page was not read, in a few words. A `passing` cause may be gone in a while."""

    def __init__(self, note: str, passing: bool = False) -> None:
        super().__init__(note)
        self.passing = passing


def user_agent() -> str:
    return f"{AGENT}/{version('byline')} (research assistant; reads pages in order to cite them)"


def request_url(url: str, base: str = "") -> str:
    """`url` as it is sent, so that the host that is checked is the host that is asked."""
    request = requests.PreparedRequest()
    try:
        url = urldefrag(urljoin(base, url.strip())).url
        if not is_web(url):
            raise PageError("not an http or https address")
        request.prepare_url(url, None)
        if "@" in urlsplit(request.url or "").netloc:
            raise PageError("an address with a user name or password in it")
    except ValueError as error:
        raise PageError("not a valid address") from error
    return request.url or ""


def redirect_of(response: requests.Response) -> str | None:
    if not response.is_redirect:
        return None
    # Headers are read as Latin-1, but sites put UTF-8 in this one.
    return request_url(response.headers["Location"].encode("latin-1").decode(errors="replace"), response.url)


def body_of(response: requests.Response, most: int, deadline: float) -> bytes:
    """Decompressed, and cut a little past `most` bytes."""
    body = bytearray()
    # read1 returns whatever has come, so a trickle cannot outlast the deadline.
    while len(body) <= most and (piece := response.raw.read1(2**16, decode_content=True)):
        body += piece
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(body)


class Client:
    def __init__(self, allow_hosts: Iterable[str]) -> None:
        self._allowed = {_host_and_port(host) for host in allow_hosts}
        self._headers = {"User-Agent": user_agent()}
        # It logs each refusal, which we report ourselves.
        logging.getLogger("requests_hardened").setLevel(logging.ERROR)

    def is_allowed(self, url: str) -> bool:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").rstrip("."), parts.port or {"http": 80}.get(parts.scheme, 443)
        return not self._allowed.isdisjoint({(host, None), (host, port)})

    @contextmanager
    def open(self, url: str, deadline: float) -> Iterator[requests.Response]:
        """Follows no redirect and reads no body. Raises PageError, or TimeoutError at the deadline."""
        if (seconds := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        try:
            with (
                Session(public_only=not self.is_allowed(url)) as session,
                session.get(url, headers=self._headers, timeout=seconds, stream=True) as answer,
            ):
                yield answer
        except InvalidIPAddress as error:
            raise PageError(
                f"private address; allow it with --allow-host {urlsplit(url).hostname}"
            ) from error
        except (requests.Timeout, urllib3.exceptions.TimeoutError) as error:
            raise TimeoutError from error
        except requests.exceptions.SSLError as error:
            raise PageError("no secure connection; its certificate may be invalid") from error
        except requests.ConnectionError as error:
            raise PageError("cannot connect", passing=True) from error
        except ValueError as error:
            raise PageError("not a valid address") from error
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise PageError("the answer was cut off or garbled", passing=True) from error


def _host_and_port(typed: str) -> tuple[str, int | None]:
    host = typed.strip().rpartition("://")[2]
    is_bare_ipv6 = host.count(":") > 1 and "[" not in host
    try:
        parts = urlsplit(request_url(f"http://[{host}]" if is_bare_ipv6 else f"http://{host}"))
    except PageError as error:
        raise UsageError(f"Cannot read --allow-host {typed!r}. Give HOST or HOST:PORT.") from error
    return (parts.hostname or "").rstrip("."), parts.port
