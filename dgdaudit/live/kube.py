"""The one door to a Kubernetes API server: raw JSON in and out, and errors of our own.

The `kubernetes` package supplies credentials and TLS. Its typed APIs are left alone, since they take over
a second to import and drop the fields that they do not know.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import urlencode

import orjson
import urllib3

from dgdaudit import __version__
from dgdaudit.live.kubeconfig import Access, access
from dgdaudit.model.errors import UserError
from dgdaudit.model.objects import Json

PAGE_SIZE = 500
ATTEMPTS = 10
WATCH_SECONDS = 60
_TIMEOUT = urllib3.Timeout(connect=10, read=WATCH_SECONDS + 15)
# A load balancer may drop a connection that was idle. Only a read is safe to send again.
_READ_AGAIN = urllib3.Retry(connect=0, read=2, other=0, respect_retry_after_header=False)
_METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
_DISCOVERY = ",".join(
    [*(f"application/json;g=apidiscovery.k8s.io;v={v};as=APIGroupDiscoveryList" for v in ("v2", "v2beta1")), "*/*"]
)


class ApiError(UserError):
    """The server's refusal. `status` is 0 where no answer came."""

    def __init__(self, status: int, reason: str, message: str) -> None:
        super().__init__(message)
        self.status, self.reason = status, reason

    @property
    def is_refusal(self) -> bool:
        """The server judged the request itself, so that sending it again would not help."""
        return self.status in (400, 403, 413, 422) or '" denied the request' in str(self)


@dataclass(frozen=True, slots=True)
class Resource:
    """One kind, in one API version."""

    api_version: str
    kind: str
    plural: str
    namespaced: bool = True
    verbs: tuple[str, ...] = ()

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    def path(self, namespace: str | None = None, name: str | None = None) -> str:
        scope = f"/namespaces/{namespace}" if namespace and self.namespaced else ""
        collection = f"/{'apis' if self.group else 'api'}/{self.api_version}{scope}/{self.plural}"
        return f"{collection}/{name}" if name else collection


class Kube:
    """Safe to share between threads."""

    def __init__(self, way_in: Access) -> None:
        from kubernetes.client.rest import RESTClientObject

        configuration = way_in.configuration
        configuration.connection_pool_maxsize = 16
        self.server: str = configuration.host
        self.context, self.namespace = way_in.context, way_in.namespace
        self._impersonation = way_in.impersonation
        self._configuration = configuration
        self._pool: urllib3.PoolManager = RESTClientObject(configuration).pool_manager
        self._credentials = threading.Lock()
        self._resources: list[Resource] = []

    @classmethod
    def connect(cls, kubeconfig: Path | None = None, context: str | None = None, *, direct: bool = False) -> Self:
        """As kubectl would, with None for its defaults. `direct` ignores proxy variables. The file is never written."""
        way_in = access(kubeconfig, context)
        if direct:
            way_in.configuration.proxy = None
        return cls(way_in)

    def get(self, path: str, **query: str) -> Json:
        return self._json("GET", path, query)

    def find(self, path: str) -> Json | None:
        with tolerating(404):
            return self.get(path)
        return None

    def text(self, path: str, **query: str | list[str]) -> str:
        return self._send("GET", path, query, headers={"Accept": "*/*"}).data.decode(errors="replace")

    def items(self, path: str, **query: str) -> list[Json]:
        return self._list(path, query)[0]

    def metadata(self, path: str, **query: str) -> list[Json]:
        """As `items`, with nothing but each object's metadata."""
        return self._list(path, query, {"Accept": _METADATA_ONLY})[0]

    def watch(self, path: str, stop: threading.Event, **query: str) -> Iterator[tuple[str, Json]]:
        """Every object as ADDED, then each change. Where the server has forgotten our place, it starts over."""
        while not stop.is_set():
            found, version = self._list(path, query)
            yield from (("ADDED", obj) for obj in found)
            with tolerating(410):
                while not stop.is_set():
                    for event in self._events(path, {**query, "resourceVersion": version}):
                        if stop.is_set():
                            return
                        version = event["object"]["metadata"]["resourceVersion"]
                        if event["type"] != "BOOKMARK":
                            yield event["type"], event["object"]

    def create(self, obj: Json, **query: str) -> Json:
        """Strict about unknown fields, as kubectl is."""
        collection = self.resource(obj["apiVersion"], obj["kind"]).path(obj["metadata"].get("namespace"))
        return self._json("POST", collection, {"fieldValidation": "Strict", **query}, obj)

    def replace(self, obj: Json, **query: str) -> Json:
        return self._json("PUT", self.path(obj), query, obj)

    def update(self, path: str, edit: Callable[[Json], Json], **query: str) -> Json:
        """Reads, edits and writes back, afresh after each conflict."""
        for _ in range(ATTEMPTS - 1):
            with tolerating(409):
                return self._json("PUT", path, query, edit(self.get(path)))
        return self._json("PUT", path, query, edit(self.get(path)))

    def apply(self, obj: Json) -> Json:
        query = {"fieldManager": "dgdaudit", "force": "true"}
        return self._json("PATCH", self.path(obj), query, obj, {"Content-Type": "application/apply-patch+yaml"})

    def patch(self, path: str, changes: Json, **query: str) -> Json:
        return self._json("PATCH", path, query, changes, {"Content-Type": "application/merge-patch+json"})

    def delete(self, path: str, uid: str | None = None) -> None:
        """With `uid`, only that very object. One that is already gone is no error."""
        options = {"propagationPolicy": "Background", "preconditions": {"uid": uid}}
        with tolerating(404):
            self._send("DELETE", path, {}, options)

    def resources(self) -> list[Resource]:
        """All that is served now. Within a group, the preferred version comes first."""
        found: list[Resource] = []
        for root in ("/api", "/apis"):
            answer = self._json("GET", root, {}, headers={"Accept": _DISCOVERY})
            found += _aggregated(answer) if "items" in answer else self._group_by_group(root, answer)
        self._resources = found
        return found

    def resource(self, api_version: str, kind: str) -> Resource:
        for afresh in (False, True):
            for resource in self.resources() if afresh else self._resources:
                if resource.kind == kind and resource.api_version == api_version:
                    return resource
        raise ApiError(404, "NotFound", f'no matches for kind "{kind}" in version "{api_version}"')

    def path(self, obj: Json) -> str:
        metadata = obj["metadata"]
        return self.resource(obj["apiVersion"], obj["kind"]).path(metadata.get("namespace"), metadata["name"])

    def _group_by_group(self, root: str, answer: Json) -> Iterator[Resource]:
        """Servers before 1.27, and some proxies, name only their versions."""
        versions = answer.get("versions") or [
            it["groupVersion"] for group in answer["groups"] for it in (group["preferredVersion"], *group["versions"])
        ]
        for version in dict.fromkeys(versions):
            with tolerating(404, 503):  # An extension server that is down, as metrics-server often is.
                for it in self.get(f"{root}/{version}").get("resources") or ():
                    if "/" not in it["name"]:
                        yield Resource(version, it["kind"], it["name"], it["namespaced"], tuple(it["verbs"]))

    def _list(self, path: str, query: dict[str, str], headers: Json | None = None) -> tuple[list[Json], str]:
        found: list[Json] = []
        position = {"limit": str(PAGE_SIZE)}
        while True:
            try:
                page = self._json("GET", path, query | position, headers=headers)
            except ApiError as error:
                if error.status != 410 or "continue" not in position:
                    raise
                # The pages so far belong to a moment that the server has forgotten, so take one whole list.
                found, position = [], {}
                continue
            typed = {"apiVersion": page["apiVersion"], "kind": page["kind"].removesuffix("List")}
            found += (typed | item for item in page["items"] or [])
            if not page["metadata"].get("continue"):
                return found, page["metadata"].get("resourceVersion", "")
            position["continue"] = page["metadata"]["continue"]

    def _events(self, path: str, query: dict[str, str]) -> Iterator[Json]:
        watching = {"watch": "true", "allowWatchBookmarks": "true", "timeoutSeconds": str(WATCH_SECONDS)}
        with self._send("GET", path, query | watching, stream=True) as response, self._reaching():
            for line in response:
                event = orjson.loads(line)
                if event["type"] == "ERROR":
                    raise _error(event["object"]["code"], orjson.dumps(event["object"]))
                yield event

    def _json(
        self, method: str, path: str, query: dict[str, str], body: Json | None = None, headers: Json | None = None
    ) -> Json:
        try:
            answer: Json = orjson.loads(self._send(method, path, query, body, headers).data)
        except orjson.JSONDecodeError:
            raise ApiError(0, "Unreachable", f"{self.server} does not answer as a Kubernetes API server") from None
        return answer

    def _send(
        self,
        method: str,
        path: str,
        query: Json,
        body: Json | None = None,
        headers: Json | None = None,
        stream: bool = False,
    ) -> urllib3.BaseHTTPResponse:
        plain = {
            "Accept": "application/json",
            "Content-Type": "application/json",
            "User-Agent": f"dgdaudit/{__version__}",
        }
        for attempts_left in reversed(range(ATTEMPTS)):
            sent = urllib3.HTTPHeaderDict(plain | self._authorization() | (headers or {}))
            sent.extend(self._impersonation)
            with self._reaching():
                response = self._pool.request(
                    method,
                    f"{self.server}{path}?{urlencode(query, doseq=True)}",
                    body=None if body is None else orjson.dumps(body),
                    headers=sent,
                    timeout=_TIMEOUT,
                    retries=_READ_AGAIN if method == "GET" else False,
                    redirect=False,
                    preload_content=not stream,
                )
            busy = response.status == 429 or (response.status >= 500 and "Retry-After" in response.headers)
            if not busy or not attempts_left:
                break
            response.drain_conn()
            time.sleep(urllib3.Retry().get_retry_after(response) or 0.5)
        if response.status >= 300:
            raise _error(response.status, response.data)
        return response

    def _authorization(self) -> dict[str, str]:
        with self._credentials:  # Reading a token that has expired runs the kubeconfig's credential plugin again.
            settings = self._configuration.auth_settings().values()
        return {setting["key"]: setting["value"].strip() for setting in settings if setting["value"]}

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except urllib3.exceptions.HTTPError as error:
            raise ApiError(0, "Unreachable", f"no answer from {self.server}: {error.__cause__ or error}") from None


def _aggregated(answer: Json) -> Iterator[Resource]:
    for group in answer["items"]:
        for version in group.get("versions") or ():
            api_version = f"{group['metadata'].get('name', '')}/{version['version']}".removeprefix("/")
            for it in version.get("resources") or ():
                if kind := (it.get("responseKind") or {}).get("kind"):
                    yield Resource(api_version, kind, it["resource"], it["scope"] == "Namespaced", tuple(it["verbs"]))


@contextmanager
def tolerating(*statuses: int) -> Iterator[None]:
    try:
        yield
    except ApiError as error:
        if error.status not in statuses:
            raise


def _error(status: int, body: bytes) -> ApiError:
    try:
        details = orjson.loads(body)
        return ApiError(status, details.get("reason", ""), details["message"])
    except (ValueError, KeyError, AttributeError):
        return ApiError(status, "", f"HTTP {status}: {body[:200].decode(errors='replace').strip()}")
