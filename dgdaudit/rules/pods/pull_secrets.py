"""The Docker-config Secrets that the operator adds to a pod because they cover the registry of one of its images."""

import re
from collections.abc import Iterable

from dgdaudit.model.objects import Json
from dgdaudit.rules.outcomes import Unsupported
from dgdaudit.rules.pods.draft import Draft, choose, extend

_OPT_OUT = "nvidia.com/disable-image-pull-secret-discovery"
_AUTHORITY = re.compile(r"[^/?#]*")


def registry_host(reference: str) -> str:
    """What precedes the first slash, as written: to the operator `nginx` is a registry, and not Docker Hub's."""
    address = reference.partition("://")[2] if "://" in reference else reference
    return match[0].rpartition("@")[2] if (match := _AUTHORITY.match(address)) else ""


def add_pull_secrets(draft: Draft) -> None:
    component, release, spec = draft.component, draft.release, draft.spec
    if not draft.operator.pull_secrets or component.annotations.get(_OPT_OUT) == "true":
        return
    own = [draft.main, *(c for c in spec["containers"] if c["name"] == component.frontend_sidecar)]
    found = choose(
        release,
        "pull-secrets-for-sidecars",
        before=_discover(draft, own, []),
        after=_discover(draft, spec["containers"], []),
    )
    with_init = _discover(draft, spec.get("initContainers", ()), found)
    found = choose(release, "pull-secrets-for-init-containers", before=found, after=with_init)
    if any(len(names) > 1 for names in found) and not release.has("pull-secrets-sorted"):
        raise Unsupported(
            f"several pull secrets cover one registry, and operator {release.name} adds them in no fixed order, "
            "so any restart of it may replace the pods. List them under imagePullSecrets to settle it"
        )
    extend(spec, "imagePullSecrets", *({"name": name} for names in found for name in names))


def _discover(draft: Draft, containers: Iterable[Json], found: list[list[str]]) -> list[list[str]]:
    """`found`, then for each image the secrets that are still missing."""
    listed = {secret.get("name") for secret in draft.spec.get("imagePullSecrets", ())}.union(*found)
    found = list(found)
    for container in containers:
        host = registry_host(container.get("image", ""))
        names = {
            secret.name
            for secret in draft.operator.pull_secrets
            if secret.namespace in (None, draft.place.namespace) and host in map(registry_host, secret.registries)
        }
        if host and (missing := sorted(names - listed)):
            found.append(missing)
            listed.update(missing)
    return found
