"""A requests session for pages that strangers chose."""

import ssl
import threading
from functools import cache
from pathlib import Path
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from requests.utils import DEFAULT_CA_BUNDLE_PATH
from requests_hardened.ip_filter_adapter import IPFilterAdapter
from urllib3.util import create_urllib3_context

_LOADING = threading.Lock()


class Session(requests.Session):
    """Follows no redirect. With `public_only`, connects to the very address that it has checked."""

    def __init__(self, public_only: bool) -> None:
        super().__init__()
        # Without an `auth`, requests would send passwords from ~/.netrc.
        self.auth = lambda request: request
        if public_only:
            self.mount("http://", IPFilterAdapter(is_https_proto=False))
            self.mount("https://", _PublicHttps(is_https_proto=True))  # type: ignore[call-arg]
        else:
            self.mount("https://", _Https())

    def resolve_redirects(self, *args: Any, **kwargs: Any) -> Any:
        # Even when it follows none, requests reads the whole body of a redirect, whatever its size.
        return iter(())


class _Https(HTTPAdapter):
    """Loads the certificate authorities once. requests does so for each connection, at 40 ms a time."""

    def cert_verify(self, conn: Any, url: str, verify: bool | str, cert: Any) -> None:
        with _LOADING:
            conn.conn_kw["ssl_context"] = _trusting(
                verify if isinstance(verify, str) else DEFAULT_CA_BUNDLE_PATH
            )
        conn.cert_reqs, conn.ca_certs, conn.ca_cert_dir = "CERT_REQUIRED", None, None


class _PublicHttps(_Https, IPFilterAdapter):  # type: ignore[misc]  # It has no types.
    pass


@cache
def _trusting(authorities: str) -> ssl.SSLContext:
    context = create_urllib3_context()
    context.load_verify_locations(**{"capath" if Path(authorities).is_dir() else "cafile": authorities})
    return context
