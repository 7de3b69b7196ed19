"""Changes to the operator's configuration and image."""

import re
from collections.abc import Iterator
from typing import Any

from dgdaudit.audit.chart import rules
from dgdaudit.audit.chart.sides import ChartSide, Dgds, leaves, some
from dgdaudit.audit.results import ABSENT, Difference, Finding, Verdict
from dgdaudit.model.names import SUBCHART
from dgdaudit.model.objects import reference_to

# What the manager assumes where the chart writes nothing.
UNWRITTEN = {
    "discovery.backend": "kubernetes",
    "orchestrators.grove.terminationDelay": "15m",
    "orchestrators.volcanoScheduler.enabled": False,
    "checkpoint.enabled": False,
}
DETECTED = (
    "orchestrators.grove.enabled",
    "orchestrators.lws.enabled",
    "orchestrators.kaiScheduler.enabled",
    "dra.enabled",
)
ROLLS, WARNS, SAFE = Verdict.ROLLS, Verdict.WARNS, Verdict.SAFE
# The first prefix that fits decides.
EFFECTS = (
    ("infrastructure.natsAddress", ROLLS, "Every pod gets it as NATS_SERVER, so all of them are replaced"),
    ("infrastructure.etcdAddress", ROLLS, "Every pod gets it as ETCD_ENDPOINTS, so all of them are replaced"),
    ("infrastructure.", ROLLS, "The operator writes it into pods, which are then replaced"),
    ("discovery.", ROLLS, "It sets how pods find one another, so they are replaced"),
    ("orchestrators.grove.terminationDelay", WARNS, "PodCliqueSets are rewritten; their pods stay"),
    ("orchestrators.", ROLLS, "It decides which workloads and scheduler a DGD gets, so its pods may be replaced"),
    ("namespace.restricted", WARNS, "It decides which DGDs this operator reconciles"),
    ("mpi.sshSecretName", ROLLS, "Multinode pods that mount this Secret are replaced"),
    ("checkpoint.", ROLLS, "Pods of components that use checkpoints may be replaced"),
    ("dra.", ROLLS, "Pods of components that claim GPUs through DRA may be replaced"),
    ("ingress.", WARNS, "It changes how frontends are exposed; pods stay"),
    ("serviceMesh.", WARNS, "It changes the mesh objects of DGDs with an endpoint picker; pods stay"),
    ("rbac.", WARNS, "It names a ClusterRole that the operator binds for DGDs; pods stay"),
    *(
        (prefix, SAFE, "It does not reach any DGD's pods")
        for prefix in ("server.", "leaderElection.", "logging.", "security.", "namespace.scope.", "gpu.", "mpi.")
    ),
)
# The field of a DGD without which a setting does not reach it.
NEEDS = {"mpi.sshSecretName": "multinode", "checkpoint.": "checkpoint", "dra.": "gpuMemoryService"}
KEEPERS = {
    "infrastructure.natsAddress": f"Keep it with global.nats.install=true, or name a server in {SUBCHART}.natsAddr.",
    "infrastructure.etcdAddress": f"Keep it with global.etcd.install=true, or name a server in {SUBCHART}.etcdAddr.",
}
# These say which operator it is, or concern only its logs and its profiling jobs.
OWN_FLAGS = ("--config", "--operator-version", "--operator-image", "--zap-", "--dgdr-")
TAG_VERSION = re.compile(r"v?(\d+\.\d+)\.\d+")


def setting_findings(old: ChartSide, new: ChartSide, dgds: Dgds) -> Iterator[Finding]:
    is_dynamo = SUBCHART in new.subcharts and new.subcharts[SUBCHART].enabled
    if (old.config is None) != (new.config is None) or (is_dynamo and new.config is None):
        side = "old" if old.config is None else "new"
        message = f"The {side} chart renders no OperatorConfiguration, so the operator's settings were not compared."
        yield rules.SETTING_CHANGED.finding(
            message, verdict=Verdict.UNKNOWN, remedy="`dgdaudit handoff` shows what happens to pods."
        )
        return
    before, after = _settings(old), _settings(new)
    for path in sorted(before.keys() | after.keys()):
        was, now = before.get(path, ABSENT), after.get(path, ABSENT)
        if was != now:
            yield _setting_finding(path, was, now, dgds)


def _settings(side: ChartSide) -> dict[str, Any]:
    written = {".".join(keys): value for keys, value in leaves(side.config) if value not in (None, "")}
    for variable in (side.manager or {}).get("env") or []:
        source = variable.get("valueFrom") or {}
        if "fieldRef" not in source and "resourceFieldRef" not in source:
            written[f"env[{variable['name']}]"] = source or variable.get("value", "")
    for word in map(str, (side.manager or {}).get("args") or []):
        flag, _, value = word.partition("=")
        if not flag.startswith(OWN_FLAGS):
            written[f"args[{flag}]"] = value or True
    return UNWRITTEN | written


def _setting_finding(path: str, was: Any, now: Any, dgds: Dgds) -> Finding:
    unknown = (Verdict.UNKNOWN, "dgdaudit does not know whether it reaches pods")
    verdict, effect = next(
        ((verdict, effect) for prefix, verdict, effect in EFFECTS if path.startswith(prefix)), unknown
    )
    if path in DETECTED and ABSENT in (was, now):
        verdict, effect = (
            Verdict.UNKNOWN,
            "Unset, it follows the APIs that the cluster serves, which a chart does not show",
        )
    elif verdict is Verdict.UNKNOWN and was is ABSENT and now is False:
        verdict, effect = SAFE, "It is new, and switched off"
    affected = dgds.everyone if verdict is ROLLS else ()
    if needed := next((name for prefix, name in NEEDS.items() if path.startswith(prefix)), None):
        affected = dgds.where(lambda dgd: _has_field(dgd.get("spec"), needed))
        if dgds.everyone and not affected:
            verdict, effect = WARNS, f"{effect}, but no given DGD has `{needed}`"
    what = "is no longer set" if now is ABSENT else "is now set" if was is ABSENT else "changes"
    remedy = "`dgdaudit handoff` shows what happens to pods." if verdict is Verdict.UNKNOWN else None
    if verdict is ROLLS:
        remedy = KEEPERS.get(path) if now is ABSENT else None
        remedy = remedy or "Set the Helm value behind it, so that it stays as it was."
    message = f"The operator's setting {path} {what}. {effect}."
    return rules.SETTING_CHANGED.finding(
        message, Difference(path, was, now), verdict=verdict, remedy=remedy, affected=affected
    )


def _has_field(value: Any, name: str) -> bool:
    if isinstance(value, dict):
        return value.get(name) is not None or any(_has_field(child, name) for child in value.values())
    return isinstance(value, list) and any(_has_field(child, name) for child in value)


def image_findings(old: ChartSide, new: ChartSide) -> Iterator[Finding]:
    if not (new.manager and new.deployment):
        return
    image = str(new.manager.get("image", ""))
    name, _, digest = image.partition("@")
    tag = name.rpartition("/")[2].partition(":")[2]
    pinned, wanted, previous = (TAG_VERSION.match(text) for text in (tag, new.app_version, old.app_version))
    kept = image == (old.manager or {}).get("image") and old.app_version != new.app_version
    if pinned and wanted and pinned[0].lstrip("v") != wanted[0].lstrip("v"):
        message = f"The operator's image is pinned to {tag}, but the chart is for {new.app_version}."
        kept = bool(previous and pinned[1] == previous[1] != wanted[1])
    elif kept:
        message = f"The operator's image stays the same, though the chart is now for {new.app_version}."
    elif digest or not pinned:
        message = f"The operator's image is taken to be {new.app_version}; its name does not show that."
        yield rules.IMAGE_PINNED.finding(
            message, verdict=SAFE, object=reference_to(new.deployment), new=image, remedy=None
        )
        return
    else:
        return
    verdict = WARNS
    if kept and (flags := sorted(_flags(new) - _flags(old))):
        verdict = Verdict.BREAKS
        message += f" The chart now passes {some(flags)}, and a manager exits on a flag that it does not know."
    remedy = f"Remove {SUBCHART}.controllerManager.manager.image.tag from your values, or set it to {new.app_version}."
    yield rules.IMAGE_PINNED.finding(
        message, verdict=verdict, object=reference_to(new.deployment), new=image, remedy=remedy
    )


def _flags(side: ChartSide) -> set[str]:
    return {str(word).partition("=")[0] for word in (side.manager or {}).get("args") or [] if str(word).startswith("-")}
