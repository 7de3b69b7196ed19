"""An operator that has nothing to do with Dynamo: widgets.py VERSION PORT CERTIFICATES

What version 2 does differently depends on a Widget's spec.flavour.
"""

import sys

from toolkit import Denied, deployment, reconcile_forever, serve_admission

from dgdaudit.live.kube import Kube

version, port, certificates = sys.argv[1:]
kube = Kube.connect(direct=True)


def flavour(widget):
    return widget["spec"]["flavour"] if version == "2" else "plain"


def admit(request):
    if request["operation"] == "CREATE" and request["object"]["spec"]["flavour"] == "forbidden":
        raise Denied("no such flavour")
    if flavour(request["object"]) == "frozen":
        raise Denied("frozen widgets are no longer accepted")


def reconcile(widget):
    if flavour(widget) == "fatal":
        sys.exit("out of cheese")
    if flavour(widget) == "breaking":
        raise ValueError("cannot render this flavour")
    if flavour(widget) == "meddling":
        kube.patch(kube.path(widget), {"spec": {"flavour": "plain"}})
    if widget["spec"]["flavour"] == "forbidden":
        kube.patch(kube.path(widget), {"status": {"seen": True}})
    wanted = deployment(widget, {"MODE": "new" if flavour(widget) == "rolling" else "old"})
    if flavour(widget) == "recreating":
        kube.delete(kube.path(wanted))
    kube.apply(wanted)


def report(widget, error):
    key = f"{widget['metadata']['namespace']}/{widget['metadata']['name']}"
    if flavour(widget) != "ignored":
        print(f"failed {key}: {error}" if error else f"synced {key}", flush=True)


serve_admission(port, certificates, admit)
reconcile_forever(kube, "/apis/example.org/v1/widgets", reconcile, report)
