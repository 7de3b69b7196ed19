"""Recognises the PodCliqueSets and LeaderWorkerSets that their CRD neither changes nor refuses.

Walking a schema costs more than all of the rendering, and rarely finds anything: what the operator builds from its Go
types has the right types. So only an object with a field outside these lists, or a duplicate, takes that walk.
"""

from typing import Any

from dgdaudit.model.names import PROBES
from dgdaudit.model.objects import Json


def _fields(names: str) -> frozenset[str]:
    return frozenset(names.split())


_SET = _fields("replicas template")
_TEMPLATE = _fields("cliques cliqueStartupType headlessServiceConfig terminationDelay podCliqueScalingGroups")
_CLIQUE = _fields("name labels annotations spec")
_GROUP = _fields("name cliqueNames replicas minAvailable")
_POD = _fields(
    "containers initContainers volumes imagePullSecrets restartPolicy terminationGracePeriodSeconds serviceAccountName "
    "securityContext nodeSelector tolerations affinity schedulerName runtimeClassName priorityClassName hostIPC "
    "hostNetwork dnsPolicy"
)
_CONTAINER = _fields(
    "name image imagePullPolicy command args workingDir env envFrom ports resources volumeMounts securityContext"
).union(PROBES)
_VOLUME = _fields("name emptyDir persistentVolumeClaim hostPath secret configMap downwardAPI")
_REFERENCES = ("secretRef", "secretKeyRef", "configMapRef", "configMapKeyRef")


def is_plain_set(spec: Json) -> bool:
    template = spec["template"]
    cliques = template["cliques"]
    return (
        spec.keys() == _SET
        and template.keys() <= _TEMPLATE
        and _has_distinct(cliques, "name")
        and all(group.keys() == _GROUP for group in template.get("podCliqueScalingGroups", ()))
        and all(clique.keys() <= _CLIQUE and _is_plain_clique(clique["spec"]) for clique in cliques)
    )


def is_plain_pod(pod: Json) -> bool:
    containers, starters, volumes = pod["containers"], pod.get("initContainers", ()), pod.get("volumes", ())
    return (
        pod.keys() <= _POD
        and all(_has_distinct(items, "name") for items in (containers, starters, volumes))
        and _has_distinct(pod.get("imagePullSecrets", ()), "name")
        and all(volume.keys() <= _VOLUME and "name" in volume.get("configMap", volume) for volume in volumes)
        and all(map(_is_plain_container, (*containers, *starters)))
    )


def _is_plain_clique(spec: Json) -> bool:
    return type(spec["minAvailable"]) is int and "rollingUpdate" not in spec and is_plain_pod(spec["podSpec"])


def _is_plain_container(container: Json) -> bool:
    env, ports = container.get("env", ()), container.get("ports", ())
    references = [variable["valueFrom"] for variable in env if "valueFrom" in variable]
    return (
        container.keys() <= _CONTAINER
        and "claims" not in container.get("resources", ())
        and _has_distinct(env, "name")
        and _has_distinct(container.get("volumeMounts", ()), "mountPath")
        and _has_distinct(ports, "containerPort")
        and all("protocol" in port for port in ports)
        and not any("grpc" in container[probe] for probe in PROBES if probe in container)
        and all(map(_is_complete, (*references, *container.get("envFrom", ()))))
    )


def _is_complete(source: Json) -> bool:
    """A reference to a Secret or ConfigMap gets an empty name by default."""
    return len(source) == 1 and ("fieldRef" in source or any("name" in source.get(key, ()) for key in _REFERENCES))


def _has_distinct(items: Any, key: str) -> bool:
    values = {item.get(key) for item in items}
    return len(values) == len(items) and None not in values
