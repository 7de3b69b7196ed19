"""Files that put the stand-in operators of tests/live/operators to work."""

import json
import shlex
import sys
from pathlib import Path

from tests.chart.small_chart import CONFIG, OPERATOR, WEBHOOK, crd, packaged, small_chart

OPERATORS = Path(__file__).parent / "operators"
ANYTHING = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}


def widget(flavour, name=None, **metadata):
    metadata = {"name": name or flavour, "namespace": "shop", **metadata}
    return {"apiVersion": "example.org/v1", "kind": "Widget", "metadata": metadata, "spec": {"flavour": flavour}}


def widget_crd():
    definition = crd(ANYTHING, {"v1": {"storage": True}}, kind="Widget", group="example.org")
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"] = ANYTHING
    return definition | {"metadata": {"name": "widgets.example.org"}}


def widget_subject(folder, **changes):
    rule = {
        "apiGroups": ["example.org"],
        "apiVersions": ["v1"],
        "resources": ["widgets"],
        "operations": ["CREATE", "UPDATE"],
    }
    webhook = {"name": "widgets.example.org", "sideEffects": "None", "admissionReviewVersions": ["v1"], "rules": [rule]}
    registration = {
        **{"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration"},
        **{"metadata": {"name": "widgets"}, "webhooks": [webhook]},
    }
    key = r"(?P<namespace>[^/]+)/(?P<name>[^:]+)"

    def side(version):
        command = [sys.executable, str(OPERATORS / "widgets.py"), version, "${webhook_port}", "${cert_dir}"]
        return {"name": f"v{version}", "command": command}

    facts = {
        "resource": {"group": "example.org", "kind": "Widget"},
        "proof": {"reconciled": f"^synced {key}$", "failed": f"^failed {key}: (?P<error>.*)"},
        "quiet": 0.3,
        "both": {"crds": ["crd.json"], "webhooks": [registration]},
        "from": side("1"),
        "to": side("2"),
    }
    saved(folder / "crd.json", widget_crd())
    return saved(folder / "subject.json", facts | changes)


def dgd(name, **metadata):
    worker = {"componentType": "worker", "extraPodSpec": {"mainContainer": {"image": "images.invalid/runtime:1.4.0"}}}
    return {
        **{"apiVersion": "nvidia.com/v1alpha1", "kind": "DynamoGraphDeployment"},
        "metadata": {"name": name, "namespace": "models", **metadata},
        "spec": {"backendFramework": "vllm", "services": {"Worker": worker}},
    }


def manager_script(before=""):
    return f'#!/bin/sh\n{before}\nexec {shlex.join([sys.executable, str(OPERATORS / "manager.py")])} "$@"\n'


def manager_binary(path, before=""):
    path.write_text(manager_script(before))
    path.chmod(0o755)
    return path


def manager_chart(folder, version):
    return small_chart(folder, version, files=_manager_templates(), crds=[crd(ANYTHING)])


def manager_package(version, **options):
    return packaged(version, files=_manager_templates(), crds=[], **options)


def _manager_templates():
    return {
        f"{OPERATOR}/templates/config.yaml": CONFIG
        + "    server: {webhook: {serviceName: webhook, secretName: tls}}\n",
        f"{OPERATOR}/templates/webhook.yaml": WEBHOOK.replace("Validating", "Mutating").replace(
            "[UPDATE]", "[CREATE, UPDATE]"
        ),
    }


def saved(path, *objects):
    path.write_text("\n---\n".join(map(json.dumps, objects)))
    return path
