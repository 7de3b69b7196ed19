"""Reads one repository of an OCI registry, checking every byte against its digest.

oras parses references, finds logins and fetches tokens. Its own requests are not used: they have no timeout, and retry
an unreachable host for two minutes.
"""

import hashlib
import os
import re
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import oras.auth
import oras.container
import oras.logger
import orjson
import requests

from dgdaudit.live.archives import MIB, TooLarge
from dgdaudit.live.downloads import Session, body, reaching
from dgdaudit.model.errors import UserError
from dgdaudit.model.objects import Json

MAX_MANIFEST = 4 * MIB
ACCEPTED = ", ".join(
    (
        "application/vnd.oci.image.index.v1+json",
        "application/vnd.oci.image.manifest.v1+json",
        "application/vnd.docker.distribution.manifest.list.v2+json",
        "application/vnd.docker.distribution.manifest.v2+json",
    )
)
DIGEST = re.compile(r"sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}")
REFERENCE = re.compile(r"[\w.:/\[\]-]+(@sha\d+:[0-9a-f]+)?", re.ASCII)
LOOPBACK = ("localhost", "127.0.0.1", "::1")
DOCKER_HUB = ("docker.io", "index.docker.io")

# It prints a credential helper's "not found" for every anonymous pull.
oras.logger.logger.log_handler = []


def login_files() -> list[str]:
    """Where `docker login`, `podman login` and `helm registry login` write."""
    variable = os.environ.get
    settings = variable("XDG_CONFIG_HOME") or Path.home() / ".config"
    usual = variable("XDG_CONFIG_HOME") or Path.home() / (
        "Library/Preferences" if sys.platform == "darwin" else ".config"
    )
    helm = variable("HELM_CONFIG_HOME") or Path(usual, "helm")
    candidates = (
        Path(variable("DOCKER_CONFIG") or Path.home() / ".docker", "config.json"),
        Path(variable("REGISTRY_AUTH_FILE") or Path(variable("XDG_RUNTIME_DIR") or settings, "containers/auth.json")),
        Path(variable("HELM_REGISTRY_CONFIG") or Path(helm, "registry/config.json")),
    )
    return [str(path) for path in candidates if path.is_file()]


class Repository:
    def __init__(self, reference: str) -> None:
        scheme, _, bare = reference.rpartition("://")
        try:
            if not REFERENCE.fullmatch(bare):
                raise ValueError(bare)
            parsed = oras.container.Container(bare, registry="docker.io")
        except ValueError as error:
            raise UserError("it is not of the form registry/repository:tag or registry/repository@digest") from error
        self.host: str = parsed.registry
        self.version: str = parsed.digest or parsed.tag
        self._login_name = self.host
        self._login_hosts = DOCKER_HUB if self.host in DOCKER_HUB else (self.host,)
        path = parsed.api_prefix
        if self.host in DOCKER_HUB:
            self.host, self._login_name = "registry-1.docker.io", "https://index.docker.io/v1/"
            path = path if "/" in path else f"library/{path}"
        plain = scheme != "https" and urlsplit(f"//{self.host}").hostname in LOOPBACK
        self._url = f"{'http' if plain else 'https'}://{self.host}/v2/{path}"
        self._session = Session()
        self._authorization: str | None = None

    def manifest(self, version: str) -> tuple[str, Json]:
        """By tag or digest. Returns the digest too."""
        with reaching(self.host), self._get(f"manifests/{version}") as response:
            content = b"".join(body(response, MAX_MANIFEST, "its manifest"))
            promised = version if ":" in version else response.headers.get("Docker-Content-Digest")
        digest = promised or f"sha256:{hashlib.sha256(content).hexdigest()}"
        return digest, _parsed(b"".join(_checked(iter([content]), digest)))

    def blob(self, descriptor: Json, limit: int) -> Iterator[bytes]:
        """The digest is checked after the last chunk: use nothing before the iteration ends."""
        digest = _valid(descriptor["digest"])
        if descriptor["size"] > limit:
            raise TooLarge(digest, limit)
        with reaching(self.host), self._get(f"blobs/{digest}") as response:
            yield from _checked(body(response, limit, digest), digest)

    def document(self, descriptor: Json) -> Json:
        return _parsed(b"".join(self.blob(descriptor, MAX_MANIFEST)))

    def close(self) -> None:
        self._session.close()

    def _get(self, path: str) -> requests.Response:
        response = self._send(path)
        # A challenge from the storage that a blob was redirected to must not be answered with the user's login.
        if response.status_code == 401 and urlsplit(response.url).netloc == self.host:
            for answer in self._answers(response):
                self._authorization = answer
                response.close()
                response = self._send(path)
                if response.status_code not in (401, 403):
                    break
        if response.ok:
            return response
        response.close()
        if response.status_code in (401, 403):
            raise UserError(f"{self.host} denies access, or has no such repository. Try `docker login {self.host}`")
        if response.status_code == 404:
            raise UserError(f"{self.host} does not have {path.partition('/')[2]}")
        raise UserError(f"{self.host} answered {response.status_code} {response.reason}")

    def _send(self, path: str) -> requests.Response:
        return self._session.get(f"{self._url}/{path}", headers={"Accept": ACCEPTED}, auth=self._sign, stream=True)

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._authorization:
            request.headers["Authorization"] = self._authorization
        return request

    def _answers(self, challenge: requests.Response) -> Iterator[str]:
        """With each of the user's logins, then without: a key for another organisation makes NGC deny public images."""
        demand = challenge.headers.get("WWW-Authenticate", "").lower()
        if demand.startswith("basic"):
            yield from (backend.get_auth_header()["Authorization"] for backend in self._logged_in("basic"))
        elif "realm=" in demand:
            in_the_clear = self._url.startswith("https:") and 'realm="http:' in demand
            anonymous = oras.auth.get_auth_backend("token", self._session)
            for backend in chain(() if in_the_clear else self._logged_in("token"), [anonymous]):
                headers, granted = backend.authenticate_request(challenge, {})
                if granted:
                    yield headers["Authorization"]

    def _logged_in(self, kind: str) -> Iterator[Any]:
        """A file at a time: oras merges several in no fixed order, and keeps the credential store of only one."""
        for file in login_files():
            backend = oras.auth.get_auth_backend(kind, self._session)
            try:
                backend._auth_config = logins = orjson.loads(Path(file).read_bytes())
                # Docker also takes a key that is a URL.
                keys = [key for key in logins.get("auths") or () if _host_of(key) in self._login_hosts]
                found = any(map(backend._load_auth, dict.fromkeys([*keys, self._login_name])))
            except (OSError, ValueError, AttributeError) as error:
                raise UserError(f"the registry logins in {file} cannot be read: {error}") from error
            if found:
                yield backend


def _host_of(key: str) -> str:
    return key.rpartition("://")[2].partition("/")[0]


def _valid(digest: str) -> str:
    if not DIGEST.fullmatch(digest):
        raise UserError(f"{digest[:80]!r} is not a digest")
    return digest


def _checked(chunks: Iterator[bytes], digest: str) -> Iterator[bytes]:
    algorithm, _, expected = _valid(digest).partition(":")
    hasher = hashlib.new(algorithm)
    for chunk in chunks:
        hasher.update(chunk)
        yield chunk
    if hasher.hexdigest() != expected:
        raise UserError(f"what the registry sent does not match the digest {digest}")


def _parsed(content: bytes) -> Json:
    try:
        document: Json = orjson.loads(content)
    except orjson.JSONDecodeError as error:
        raise UserError("the registry's answer is not JSON") from error
    return document
