"""Each kind that the operator owns, as the API server stores it."""

import re
from typing import NamedTuple

from dgdaudit.model.objects import Json, dig, without
from dgdaudit.model.release import Release
from dgdaudit.rules import schema
from dgdaudit.rules.outcomes import ReconcileFailed, Refused
from dgdaudit.rules.schema.names import is_dns1035_label, is_dns_subdomain, metadata_errors
from dgdaudit.rules.workloads.server.checks import Errors, label_errors, well_formed
from dgdaudit.rules.workloads.server.plain import is_plain_pod, is_plain_set
from dgdaudit.rules.workloads.server.pod_checks import template_errors
from dgdaudit.rules.workloads.server.pod_defaults import with_pod_defaults

_DEPLOYMENT = {"replicas": 1, "revisionHistoryLimit": 10, "progressDeadlineSeconds": 600}
_SERVICE = {"type": "ClusterIP", "sessionAffinity": "None", "internalTrafficPolicy": "Cluster"}
_GROUP = {"restartPolicy": "RecreateGroupOnPodRestart"}
_PERCENT = re.compile("[0-9]+%")


class Defaulted(NamedTuple):
    spec: Json
    fits_schema: bool = True
    """False where a CRD's schema has yet to judge it."""


def stored_spec(obj: Json, release: Release) -> Defaulted:
    spec: Json = obj["spec"]
    match obj["kind"]:
        case "Service":
            return Defaulted({**spec, **_SERVICE})
        case "Deployment":
            template = {**spec["template"], "spec": with_pod_defaults(spec["template"]["spec"])}
            return Defaulted({**_DEPLOYMENT, **spec, "template": template})
        case "InferencePool":
            return Defaulted(spec)
        case "PodCliqueSet" if is_plain_set(spec):
            return Defaulted(spec)
        case "LeaderWorkerSet":
            # The operator sends an empty strategy, which only LeaderWorkerSet's webhook can make valid.
            spec = without(spec, "rolloutStrategy")
            group = spec["leaderWorkerTemplate"]
            if is_plain_pod(group["leaderTemplate"]["spec"]) and is_plain_pod(group["workerTemplate"]["spec"]):
                return Defaulted({**spec, "leaderWorkerTemplate": {**group, **_GROUP}})
    return Defaulted(schema.defaulted(release, {**obj, "spec": spec}).body["spec"], fits_schema=False)


def check(obj: Json, old: Json | None, release: Release, *, fits_schema: bool = True) -> None:
    """Raises ReconcileFailed where the API server refuses the write. `obj` has its defaults."""
    kind, metadata = obj["kind"], obj["metadata"]
    if not fits_schema:
        try:
            schema.validate(release, obj, old)
        except Refused as refusal:
            raise ReconcileFailed(str(refusal)) from refusal
    errors = metadata_errors(metadata, "metadata")
    errors += well_formed(metadata, "metadata", "name", is_dns1035_label if kind == "Service" else is_dns_subdomain)
    if kind == "Deployment":
        errors += _deployment_errors(obj["spec"], old)
    elif kind == "Service":
        errors += label_errors(obj["spec"]["selector"], "spec.selector")
    elif kind == "InferencePool":
        errors += label_errors(obj["spec"]["selector"]["matchLabels"], "spec.selector.matchLabels")
    if errors:
        raise ReconcileFailed(f'{kind} "{metadata["name"]}" is invalid: {", ".join(errors)}')


def _deployment_errors(spec: Json, old: Json | None) -> Errors:
    if old and old["spec"]["selector"] != spec["selector"]:
        yield "spec.selector: Invalid value: field is immutable"
    if not spec["selector"]["matchLabels"].items() <= spec["template"]["metadata"]["labels"].items():
        yield "spec.template.metadata.labels: Invalid value: `selector` does not match template `labels`"
    if spec["replicas"] < 0:
        yield f"spec.replicas: Invalid value: {spec['replicas']}: must be greater than or equal to 0"
    if budget := dig(spec, "strategy", "rollingUpdate"):
        yield from _budget_errors(budget, "spec.strategy.rollingUpdate")
    yield from template_errors(spec["template"], "spec.template")


def _budget_errors(budget: Json, path: str) -> Errors:
    amounts = {}
    for key, value in budget.items():
        if value >= 0 if isinstance(value, int) else _PERCENT.fullmatch(value):
            amounts[key] = int(str(value).removesuffix("%"))
        else:
            yield f'{path}.{key}: Invalid value: "{value}": must be a count or a percentage'
    if amounts == {"maxSurge": 0, "maxUnavailable": 0}:
        yield f"{path}.maxUnavailable: Invalid value: may not be 0 when `maxSurge` is 0"
    if isinstance(budget["maxUnavailable"], str) and amounts.get("maxUnavailable", 0) > 100:
        yield f"{path}.maxUnavailable: Invalid value: must not be greater than 100%"
