"""What a new rendering of a PodCliqueSet takes over from the stored one."""

from dgdaudit.model.names import COMPONENT_LABEL, RESTART_ANNOTATION
from dgdaudit.model.objects import Json, dig
from dgdaudit.model.release import Release
from dgdaudit.rules.workloads.metadata import Strings, strings

_GROUPS = "podCliqueScalingGroups"


def cliques_by_component(stored: Json | None) -> dict[str, list[Json]]:
    found: dict[str, list[Json]] = {}
    for clique in dig(stored, "spec", "template", "cliques") or ():
        found.setdefault(strings(clique, "labels").get(COMPONENT_LABEL, ""), []).append(clique)
    return found


def restart_times(stored: dict[str, list[Json]]) -> Strings:
    return {
        component: clique["annotations"][RESTART_ANNOTATION]
        for component, cliques in stored.items()
        for clique in cliques
        if RESTART_ANNOTATION in strings(clique, "annotations")
    }


def carried_over(template: Json, stored: Json, waiting: set[str], release: Release) -> Json:
    """`waiting` names what a checkpoint holds at zero. Up to 1.1 the order is random, and the stored one stands in."""
    template = dict(template)
    grouped = {name for group in template.get(_GROUPS, ()) for name in group["cliqueNames"]}
    for key in ("cliques", _GROUPS, "resourceClaimTemplates"):
        if key in template and stored.get(key):
            old = {item["name"]: item for item in stored[key]}
            position = {name: index for index, name in enumerate(old)}
            fixed = waiting | grouped if key == "cliques" else waiting
            template[key] = [
                item if item["name"] in fixed else _scaled(item, old.get(item["name"]), release)
                for item in sorted(template[key], key=lambda item: position.get(item["name"], len(position)))
            ]
    return template


def _scaled(item: Json, old: Json | None, release: Release) -> Json:
    """The operator scales Grove's own objects, so the count in the set is only the initial one."""
    if old is None:
        return item
    if "spec" in item:
        spec = _scaled(item["spec"], old["spec"], release)
        return item if spec is item["spec"] else {**item, "spec": spec}
    if "replicas" in old and old["replicas"] != item.get("replicas", 1) and release.has("grove-replicas-kept"):
        return {**item, "replicas": old["replicas"]}
    return item
