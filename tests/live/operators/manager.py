"""A stand-in for Dynamo's manager. It is configured, addressed and identified as the real one is, and logs as it does.

From 9.1 on, pods of a DGD with the origin 9.0.0 or later gain a variable.
"""

import argparse
import json
import os
from pathlib import Path

from toolkit import Denied, deployment, reconcile_forever, serve_admission

from dgdaudit.live.kube import Kube
from dgdaudit.model.objects import HASH_ANNOTATIONS, ORIGIN_ANNOTATION, annotations_of

parser = argparse.ArgumentParser()
parser.add_argument("--config")
parser.add_argument("--operator-version")
arguments, _ = parser.parse_known_args()
version, config = arguments.operator_version, json.loads(Path(arguments.config).read_text())
namespace = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace").read_text()
identity = f"system:serviceaccount:{namespace}:{os.environ['POD_SERVICE_ACCOUNT']}"
kube = Kube.connect(direct=True)
PROVIDER = "nvidia.com/workload-provider"


def admit(request):
    annotations = annotations_of(request["object"])
    if request["operation"] == "CREATE":
        return [{"op": "add", "path": "/metadata/annotations", "value": {ORIGIN_ANNOTATION: version, **annotations}}]
    gained = PROVIDER in annotations and PROVIDER not in annotations_of(request["oldObject"])
    if gained and request["userInfo"]["username"] != identity:
        raise Denied("may only be materialized by the Dynamo operator")
    return None


def reconcile(dgd):
    env = {"NATS": config.get("infrastructure", {}).get("natsAddress", "none")}
    written = {HASH_ANNOTATIONS["v2"]: "aaaaaaaa"}
    if version >= "9.1":
        written[PROVIDER] = "component"
        if annotations_of(dgd).get(ORIGIN_ANNOTATION, "") >= "9.0.0":
            env["NEW"], written[HASH_ANNOTATIONS["v2"]] = "1", "bbbbbbbb"
    kube.patch(kube.path(dgd), {"metadata": {"annotations": written}})
    kube.apply(deployment(dgd, env))


def report(dgd, error):
    about = {"controllerKind": dgd["kind"], "namespace": dgd["metadata"]["namespace"], "name": dgd["metadata"]["name"]}
    end = {"msg": "Reconciler error", "error": error} if error else {"msg": "Reconcile successful"}
    for entry in ({"msg": "Reconciling"}, end):
        print(json.dumps(entry | about, separators=(",", ":")), flush=True)


serve_admission(config["server"]["webhook"]["port"], config["server"]["webhook"]["certDir"], admit)
reconcile_forever(kube, "/apis/nvidia.com/v1alpha1/dynamographdeployments", reconcile, report)
