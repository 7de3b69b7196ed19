"""A registry on loopback, after the OCI distribution spec: bearer tokens, and blobs redirected to a second server."""

import base64
import gzip
import hashlib
import io
import json
import platform
import tarfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HERE = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
TOKEN = "granted"


def archive(entries):
    """Each entry is a file's content, or a tar type with a link's target."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for name, content in entries.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                (member.type, member.linkname), content = content, b""
            content = content.encode() if isinstance(content, str) else content
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return gzip.compress(buffer.getvalue(), mtime=0)


def login(user, password):
    return base64.b64encode(f"{user}:{password}".encode()).decode()


class Registry:
    def __init__(self):
        self.blobs, self.manifests, self.files = {}, {}, {}
        self.requests = []
        self.scheme, self.login, self.status, self.cut = "Bearer", None, None, False
        self.host = self.storage = None

    def blob(self, content, media_type="application/vnd.oci.image.layer.v1.tar+gzip"):
        digest = f"sha256:{hashlib.sha256(content).hexdigest()}"
        self.blobs[digest] = content
        return {"mediaType": media_type, "digest": digest, "size": len(content)}

    def manifest(self, tag, document):
        content = json.dumps({"schemaVersion": 2, **document}).encode()
        descriptor = self.blob(content, "application/vnd.oci.image.manifest.v1+json")
        self.manifests[tag] = self.manifests[descriptor["digest"]] = descriptor["digest"]
        return descriptor

    def image(self, tag, *layers, system="linux", architecture=HERE):
        facts = {"os": system, "architecture": architecture}
        blobs = [self.blob(layer if isinstance(layer, bytes) else archive(layer)) for layer in layers]
        descriptor = self.manifest(tag, {"config": self.blob(json.dumps(facts).encode()), "layers": blobs})
        return descriptor | {"platform": facts}

    def reference(self, tag):
        return f"{self.host}/team/operator{'@' if ':' in tag else ':'}{tag}"

    def answer(self, host, path, authorization):
        self.requests.append((host, path, authorization))
        name = path.partition("?")[0].rpartition("/")[2]
        if self.status:
            return self.status, {}, b""
        if path.startswith("/files/"):
            return (200, {}, self.files[name]) if name in self.files else (404, {}, b"")
        if host == self.storage:
            return 200, {}, self.blobs[name]
        expected = self.login and f"Basic {self.login}"
        if path.startswith("/token"):
            return (200, {}, json.dumps({"token": TOKEN}).encode()) if authorization == expected else (401, {}, b"")
        if authorization != (expected if self.scheme == "Basic" else f"Bearer {TOKEN}"):
            challenge = f'{self.scheme} realm="http://{self.host}/token",scope="repository:team/operator:pull"'
            return 401, {"WWW-Authenticate": challenge}, b""
        if "/blobs/" in path and name in self.blobs:
            return 307, {"Location": f"http://{self.storage}/{name}"}, b""
        if "/manifests/" in path and name in self.manifests:
            return 200, {"Docker-Content-Digest": self.manifests[name]}, self.blobs[self.manifests[name]]
        return 404, {}, b""


@contextmanager
def running(answer, context=None):
    """Serves `answer(request) -> (status, headers, body)`, and yields its host:port."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = answer(self)
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def serving():
    registry = Registry()

    def answer(request):
        host = request.headers["Host"]
        status, headers, body = registry.answer(host, request.path, request.headers.get("Authorization"))
        if registry.cut and host == registry.storage:
            return status, {"Content-Length": len(body)}, body[:-5]
        return status, headers, body

    with running(answer) as registry.host, running(answer) as registry.storage:
        yield registry
