"""A search service that answers in JSON. The user chose its address, so that may be a private one."""

import os
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from byline.errors import UsageError
from byline.web.http import user_agent
from byline.web.rate_limit import RateLimiter
from byline.web.search import SearchError

_SECONDS = (5, 20)  # To connect, and to answer.
_OUTAGES = (502, 503, 504)


class JsonApi:
    """`setting` is the environment variable that holds its address."""

    def __init__(self, name: str, setting: str, limiter: RateLimiter, default: str = "") -> None:
        base = os.environ.get(setting, "").strip() or default
        try:
            parts = urlsplit(base)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise UsageError(f"Set {setting} to the address of {name}, beginning with http:// or https://.")
        self._url = parts._replace(path=parts.path.rstrip("/").removesuffix("/search") + "/search").geturl()
        self._name = f"{name} at {parts.netloc.rpartition('@')[2]}"
        self._setting = setting
        self._limiter = limiter
        self._user_agent = user_agent()

    def send(self, method: str, **request: Any) -> requests.Response:
        retry = Retry(
            total=2,
            read=False,
            allowed_methods=None,
            status_forcelist=(429, 500, *_OUTAGES),
            backoff_factor=0.25,
            backoff_jitter=0.1,
            retry_after_max=10,
            raise_on_status=False,
        )
        self._limiter.wait()
        try:
            with requests.Session() as session:
                session.headers["User-Agent"] = self._user_agent
                session.mount(self._url.partition(":")[0] + "://", HTTPAdapter(max_retries=retry))
                return session.request(method, self._url, timeout=_SECONDS, **request)
        # Their own messages hold the address, and with it any password.
        except requests.ReadTimeout:
            raise SearchError(f"{self._name} did not answer within {_SECONDS[1]} s. Try again.") from None
        except requests.RequestException:
            message = f"Cannot reach {self._name}. Check the network and {self._setting}."
            raise SearchError(message, down=True) from None

    def answer_in(self, response: requests.Response) -> Mapping[str, Any]:
        """Its `results` is a list of objects."""
        status = response.status_code
        if status == 429 or status >= 500:
            message = f"{self._name} answered HTTP {status}. Try again later, or choose another --search."
            raise SearchError(message, down=status in _OUTAGES)
        if status in (400, 413, 414, 422):
            raise SearchError(f"{self._name} refused the query (HTTP {status}). Try a shorter, plainer one.")
        try:
            answer = response.json()
        except ValueError:
            answer = None
        match answer:
            case {"results": [*results]} if response.ok:
                return {**answer, "results": [result for result in results if isinstance(result, dict)]}
        message = f"{self._name} answered with no search results in JSON (HTTP {status})."
        raise SearchError(f"{message} Check {self._setting}.", down=True)
