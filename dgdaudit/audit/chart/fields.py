"""Schema changes as findings, each with the given DGDs that it affects."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from dgdaudit.audit.chart import rules
from dgdaudit.audit.chart.reach import reaches
from dgdaudit.audit.chart.schemas import CEL, ITEM, Edit, SchemaChange, schema_changes
from dgdaudit.audit.chart.sides import Dgds, some
from dgdaudit.audit.results import ABSENT, Difference, Finding, Verdict
from dgdaudit.model.objects import Json, dig, reference_to

MATRIX = "`dgdaudit matrix` tells what becomes of each DGD."


@dataclass(frozen=True, slots=True)
class Sighting:
    version: str
    change: SchemaChange
    affected: tuple[str, ...]


def field_findings(old: Json, new: Json, dgds: Dgds) -> Iterator[Finding]:
    reference = reference_to(new)
    schemas = {version["name"]: dig(version, "schema", "openAPIV3Schema") or {} for version in old["spec"]["versions"]}
    alike: dict[str, list[Sighting]] = defaultdict(list)
    lumped: dict[str, list[Sighting]] = defaultdict(list)
    for version in new["spec"]["versions"]:
        name, api_version = version["name"], f"{new['spec'].get('group')}/{version['name']}"
        if name not in schemas or not (version.get("served") or version.get("storage")):
            continue
        changes = list(schema_changes(schemas[name], dig(version, "schema", "openAPIV3Schema") or {}))
        harmful = [change for change in changes if change.edit not in (Edit.ADDED, Edit.LOOSENED)]
        for change in changes:
            affected = dgds.where(partial(reaches, change), api_version) if change in harmful else ()
            sighting = Sighting(name, change, affected)
            if change.core and not affected:
                lumped["core"].append(sighting)
            elif change in harmful:
                alike[repr((change.edit, change.steps[-1:], change.keyword, change.old, change.new))].append(sighting)
            else:
                lumped[change.edit].append(sighting)
        seen = set(dgds.where(lambda dgd: True, api_version))
        if harmful and (unseen := tuple(key for key in dgds.everyone if key not in seen)):
            message = f"The schema of {name} changes, and these DGDs could not be converted to it to check them."
            yield rules.CRD_NOT_CHECKED.finding(message, object=reference, affected=unseen)
    for sightings in alike.values():
        yield _finding(reference, sightings, bool(dgds.everyone))
    for kind, sightings in lumped.items():
        yield _summary(reference, kind, sightings, bool(dgds.everyone))


def _finding(reference: str, sightings: list[Sighting], checked: bool) -> Finding:
    change = next((each for each in sightings if each.affected), sightings[0]).change
    affected = tuple(dict.fromkeys(key for each in sightings for key in each.affected))
    where = some((f"{each.version} {each.change.path or 'the root'}" for each in sightings), 4)
    old, new, verdict, remedy = change.old, change.new, Verdict.WARNS, None
    if change.edit is Edit.REMOVED:
        rule, old, new = rules.CRD_FIELD_REMOVED, ABSENT, ABSENT
        message = f"Undeclared fields are no longer kept under {where}." if change.keyword else f"Removed: {where}."
        message += " Stored values are dropped when read, and kubectl refuses manifests that set them."
        if affected and change.steps[:1] != ("status",):
            verdict, remedy = Verdict.ROLLS, "Move these DGDs off the field before the upgrade."
    elif change.edit is Edit.DEFAULT:
        rule = rules.CRD_DEFAULT_CHANGED
        if old is ABSENT:
            message = (
                f"New default for {where}. It is filled in when a stored object is read, which can change its hash."
            )
            verdict, remedy = (Verdict.UNKNOWN, MATRIX) if affected else (verdict, None)
        else:
            message = f"The default changes or goes for {where}. Stored objects keep theirs; re-created ones differ."
    elif change.keyword == CEL:
        rule, new = rules.CRD_VALIDATION_TIGHTENED, " ".join(change.new["rule"].split())
        message = f"New rule on {where}: {change.new.get('message') or new}."
        if affected:
            message, remedy = f"{message} The DGDs listed break it, or it cannot be evaluated for them.", MATRIX
    else:
        rule = rules.CRD_VALIDATION_TIGHTENED
        message = (
            f"Stricter `{change.keyword}` for {where}. What breaks it is refused when created or when edited there."
        )
        remedy = "Correct these DGDs before the upgrade." if affected else None
    if checked and not affected:
        verdict, message = Verdict.SAFE, f"{message} No given DGD is affected."
    return rule.finding(
        message, Difference(change.path, old, new), verdict=verdict, object=reference, remedy=remedy, affected=affected
    )


def _summary(reference: str, kind: str, sightings: list[Sighting], checked: bool) -> Finding:
    by_version = defaultdict(list)
    for each in sightings:
        by_version[each.version].append(each.change.path or "the root")
    listed = "; ".join(f"in {version}: {', '.join(dict.fromkeys(paths))}" for version, paths in by_version.items())
    if kind == Edit.ADDED:
        return rules.CRD_FIELD_ADDED.finding(f"New fields {listed}.", object=reference)
    if kind == Edit.LOOSENED:
        return rules.CRD_VALIDATION_LOOSENED.finding(f"Rules relaxed {listed}.", object=reference)
    by_edit = defaultdict(list)
    for each in sightings:
        by_edit[each.change.edit].append(".".join([step for step in each.change.steps if step != ITEM][-2:]))
    parts = "; ".join(f"{edit}: {some(names, 4)}" for edit, names in by_edit.items())
    message = (
        f"{len(sightings)} changes inside Kubernetes' own types ({parts})." + " No given DGD is affected." * checked
    )
    harmless = checked or by_edit.keys() <= {Edit.ADDED, Edit.LOOSENED}
    return rules.CRD_CORE_TYPES.finding(message, verdict=Verdict.SAFE if harmless else Verdict.WARNS, object=reference)
