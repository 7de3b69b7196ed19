"""What the stand-in operators share: a reconcile loop, an admission server and a Deployment."""

import base64
import json
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from dgdaudit.live.kube import ApiError


class Denied(Exception):
    pass


def serve_admission(port, certificates, admit):
    """`admit` takes an admission request, and returns a JSON patch or raises Denied."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            response = {"uid": review["request"]["uid"], "allowed": True}
            try:
                if patch := admit(review["request"]):
                    response |= {
                        "patchType": "JSONPatch",
                        "patch": base64.b64encode(json.dumps(patch).encode()).decode(),
                    }
            except Denied as denial:
                response |= {"allowed": False, "status": {"code": 403, "message": str(denial)}}
            body = json.dumps(
                {"apiVersion": review["apiVersion"], "kind": review["kind"], "response": response}
            ).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(f"{certificates}/tls.crt", f"{certificates}/tls.key")
    server = ThreadingHTTPServer(("127.0.0.1", int(port)), Handler)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()


def reconcile_forever(kube, path, reconcile, report):
    """Each resource once, and again for as long as that fails. `report` takes the resource and the error."""
    done = set()
    while True:
        for resource in kube.items(path):
            if resource["metadata"]["uid"] not in done:
                try:
                    reconcile(resource)
                except (ApiError, ValueError) as error:
                    report(resource, str(error))
                else:
                    report(resource, None)
                    done.add(resource["metadata"]["uid"])
        time.sleep(0.1)


def deployment(owner, env, name=None):
    metadata = owner["metadata"]
    reference = {
        "apiVersion": owner["apiVersion"],
        "kind": owner["kind"],
        "name": metadata["name"],
        "uid": metadata["uid"],
    }
    labels = {"app": metadata["name"]}
    container = {
        "name": "main",
        "image": "images.invalid/app:1",
        "env": [{"name": k, "value": v} for k, v in env.items()],
    }
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {
            "name": name or metadata["name"],
            "namespace": metadata["namespace"],
            "ownerReferences": [reference],
        },
        "spec": {
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": {"containers": [container]}},
        },
    }
