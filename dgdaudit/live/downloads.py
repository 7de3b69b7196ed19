"""HTTP for charts and images: bounded in time and size, with failures that fit on one line."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import requests

from dgdaudit.live.archives import MIB, TooLarge, limited
from dgdaudit.model.errors import UserError

CONNECT_SECONDS, SILENCE_SECONDS = 10, 60


class Session(requests.Session):
    def request(self, *arguments: Any, **options: Any) -> requests.Response:
        return super().request(*arguments, **{"timeout": (CONNECT_SECONDS, SILENCE_SECONDS), **options})


def without_login(url: str) -> str:
    """For messages and reports: a mirror's URL may carry a password or a signed query."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()


@contextmanager
def reaching(host: str) -> Iterator[None]:
    try:
        yield
    except requests.RequestException as error:
        raise UserError(f"{host} {_trouble(error)}") from error


def _trouble(error: requests.RequestException) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "has no certificate that this machine trusts (REQUESTS_CA_BUNDLE names your own authority)"
    if isinstance(error, requests.Timeout):
        return "did not answer in time"
    if isinstance(error, requests.exceptions.ProxyError):
        return "cannot be reached through the proxy"
    if isinstance(error, requests.ConnectionError):
        return "cannot be reached"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "broke off the download"
    return f"gave no usable answer ({type(error).__name__})"


def body(response: requests.Response, limit: int, what: str) -> Iterator[bytes]:
    declared = response.headers.get("Content-Length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise TooLarge(what, limit)
    return limited(response.iter_content(MIB), limit, what)


def download(url: str, limit: int) -> bytes:
    shown = without_login(url)
    with reaching(shown), Session() as session, session.get(url, stream=True) as response:
        if not response.ok:
            raise UserError(f"{shown} answered {response.status_code} {response.reason}")
        return b"".join(body(response, limit, shown))
