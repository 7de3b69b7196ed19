"""CRDs as wholes: which exist, their versions and conversion, and whether a rollback can read what is stored."""

from collections.abc import Iterator

from dgdaudit.audit.chart import rules
from dgdaudit.audit.chart.fields import field_findings
from dgdaudit.audit.chart.sides import ChartSide, Dgds, pod_spec, some
from dgdaudit.audit.results import Difference, Finding, Verdict
from dgdaudit.model.names import SUBCHART
from dgdaudit.model.objects import DGD_KIND, Json, dig, reference_to


def crd_findings(old: ChartSide, new: ChartSide, dgds: Dgds) -> Iterator[Finding]:
    for side, name, option in ((old, "old", "--from-crds"), (new, "new", "--to-crds")):
        if side.crds_missing:
            message = f"The operator's CRDs were not compared: those of the {name} chart {side.crds_missing}."
            remedy = (
                f"Audit the chart inside its checkout, or give {option} with a folder of CRDs or the operator's image."
            )
            yield rules.CRDS_NOT_FOUND.finding(message, remedy=remedy)
    before, after = ({crd["metadata"]["name"]: crd for crd in side.crds} for side in (old, new))
    found: list[Finding] = []
    for name, crd in sorted(before.items()):
        if name in after:
            found += _compared(crd, after[name], dgds if crd["spec"]["names"]["kind"] == DGD_KIND else Dgds())
        elif not new.crds_missing and _still_expected(crd, new):
            message = "The new release no longer ships this CRD. Its objects stay in the cluster, unreconciled."
            yield rules.CRD_REMOVED.finding(message, object=reference_to(crd))
    if not old.crds_missing:
        message = "The new release adds this CRD."
        added = (after[name] for name in sorted(after.keys() - before.keys()))
        found += (rules.CRD_ADDED.finding(message, object=reference_to(crd)) for crd in added)
    yield from found
    if found and _applies_crds(old) is not None and _applies_crds(new) is False:
        message = "The CRDs change, but with these values nothing applies them: Helm never upgrades a crds/ folder."
        remedy = f"Apply the new CRDs first, or set {SUBCHART}.upgradeCRD=true."
        yield rules.CRDS_NOT_APPLIED.finding(message, remedy=remedy)


def _still_expected(crd: Json, new: ChartSide) -> bool:
    """A dependency that was not rendered may well ship its own CRDs still."""
    all_rendered = not new.refused and all(each.unrendered is None for each in new.subcharts.values())
    return all_rendered or crd["spec"].get("group") == "nvidia.com"


def _applies_crds(side: ChartSide) -> bool | None:
    if not side.deployment or side.of_kind("CustomResourceDefinition"):
        return None
    return any("crd" in str(each.get("name")) for each in pod_spec(side.deployment).get("initContainers") or [])


def _compared(old: Json, new: Json, dgds: Dgds) -> Iterator[Finding]:
    if old["spec"] == new["spec"]:
        return
    reference = reference_to(new)
    for path in ("scope", "names.kind"):
        was, now = (dig(crd["spec"], *path.split(".")) for crd in (old, new))
        if was != now:
            message = f"spec.{path} changes, which the API server refuses for an established CRD."
            yield rules.CHART_IMMUTABLE_FIELD.finding(
                message, Difference(f"spec.{path}", was, now), object=reference, remedy=None
            )
    yield from _version_findings(old, new, dgds)
    yield from _storage_findings(old, new, dgds)
    yield from _conversion_findings(old, new)
    yield from field_findings(old, new, dgds)


def _versions(crd: Json) -> dict[str, Json]:
    return {version["name"]: version for version in crd["spec"]["versions"]}


def _storage(crd: Json) -> str | None:
    return next((name for name, version in _versions(crd).items() if version.get("storage")), None)


def _version_findings(old: Json, new: Json, dgds: Dgds) -> Iterator[Finding]:
    before, after, reference = _versions(old), _versions(new), reference_to(new)
    for name in sorted(before.keys() | after.keys()):
        was, now = before.get(name, {}), after.get(name, {})
        path = f"spec.versions[{name}]"
        users = dgds.written_in(f"{old['spec'].get('group')}/{name}")
        move = f"Move manifests and clients to {_storage(new)}."
        if not now and was.get("storage"):
            message = f"{name} is removed, but objects are stored in it, so the API server refuses the new CRD."
            remedy = "Pass through a release that has both versions and migrates what is stored."
            yield rules.CRD_VERSION_REMOVED.finding(
                message, object=reference, path=path, remedy=remedy, affected=dgds.everyone
            )
        elif was.get("served") and not now.get("served"):
            message = f"{name} is no longer served, so manifests and clients that use it are refused."
            message += " The new CRD is refused too if status.storedVersions still lists it." * (not now)
            verdict = Verdict.BREAKS if users else Verdict.WARNS
            yield rules.CRD_VERSION_REMOVED.finding(
                message, verdict=verdict, object=reference, path=path, remedy=move, affected=users
            )
        elif now.get("served") and not was.get("served"):
            yield rules.CRD_VERSION_ADDED.finding(f"{name} is now served.", object=reference, path=path)
        elif now.get("deprecated") and not was.get("deprecated"):
            message = f"{name} is now deprecated. It is still served, with a warning."
            yield rules.CRD_VERSION_DEPRECATED.finding(
                message, object=reference, path=path, remedy=move, affected=users
            )
        if was and now.get("served"):
            for subresource, wiring in (was.get("subresources") or {}).items():
                if dig(now, "subresources", subresource) != wiring:
                    message = (
                        f"The {subresource} subresource of {name} is removed or changed, which affects its clients."
                    )
                    here = f"{path}.subresources.{subresource}"
                    yield rules.CRD_SUBRESOURCE_CHANGED.finding(message, object=reference, path=here)


def _storage_findings(old: Json, new: Json, dgds: Dgds) -> Iterator[Finding]:
    was, now, reference = _storage(old), _storage(new), reference_to(new)
    if was == now:
        return
    message = f"Objects are stored as {now} in place of {was} from their next write."
    if now in _versions(old):
        message += f" A rollback can still read them, as the old CRD has {now} too, but drops the fields that it lacks."
    yield rules.CRD_STORAGE_VERSION.finding(
        message, Difference("spec.versions.storage", was, now), object=reference, affected=dgds.everyone
    )
    if now not in _versions(old):
        message = f"A rollback cannot read what is stored: the old CRD has no {now}, and the API server refuses it."
        remedy = f"Export these objects before the upgrade, or pass through a release that serves {now} first."
        yield rules.CRD_ROLLBACK.finding(message, object=reference, remedy=remedy, affected=dgds.everyone)


def _conversion_findings(old: Json, new: Json) -> Iterator[Finding]:
    was, now = (dig(crd, "spec", "conversion", "strategy") or "None" for crd in (old, new))
    served = [name for name, version in _versions(new).items() if version.get("served") or version.get("storage")]
    reference, path = reference_to(new), "spec.conversion.strategy"
    if len(served) < 2:
        return
    if now == "Webhook" and was != now:
        message = (
            f"The CRD now declares a webhook that converts between {some(served)}. It must be up for those requests."
        )
        yield rules.CRD_CONVERSION.finding(message, Difference(path, was, now), object=reference)
    elif now != was or (now == "None" and len(_versions(old)) < 2 and _schemas_differ(new)):
        message = (
            f"The CRD has {some(served)} and declares no conversion webhook. "
            "Unless the operator adds one when it starts, fields are lost between them."
        )
        remedy = "After the upgrade, check that spec.conversion.strategy is Webhook in the cluster."
        yield rules.CRD_CONVERSION.finding(message, Difference(path, was, now), object=reference, remedy=remedy)


def _schemas_differ(crd: Json) -> bool:
    first, *others = (version.get("schema") for version in crd["spec"]["versions"])
    return any(other != first for other in others)
