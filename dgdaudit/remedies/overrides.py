"""`runtimeVersionOverride`, for images whose tag does not tell the operator their runtime's version."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from dgdaudit.audit.compare import compare
from dgdaudit.audit.results import Result, Verdict
from dgdaudit.forecast.forecaster import Forecaster
from dgdaudit.forecast.start import start_of
from dgdaudit.model.inputs import Manifest
from dgdaudit.model.objects import ALPHA, Json
from dgdaudit.model.release import Release
from dgdaudit.remedies.scoring import improves, severity
from dgdaudit.rules.components import components_of
from dgdaudit.rules.engine import take_over, update
from dgdaudit.rules.reuse import reusing
from dgdaudit.rules.versions import image_version, runtime_image

FIELD = "runtimeVersionOverride"
_REMEDIED = ("hash-runtime-version", "runtime-version-required")
_NVIDIA_IMAGES = "nvcr.io/nvidia/ai-dynamo/"


@dataclass(frozen=True, slots=True)
class Override:
    components: tuple[str, ...]
    version: str
    after: Result
    rolls_now: tuple[str, ...] = ()
    """The providers under which applying it replaces pods, even before the upgrade."""
    refusal: str | None = None
    """Why the release that runs now does not take it."""
    accepted_from: str | None = None
    """The first later release that does."""


@reusing()
def propose_override(before: Result, forecaster: Forecaster, version: str) -> Override | None:
    """The fewest components whose override gives the best result, or None where it does not help."""
    manifest, releases = before.manifest, forecaster.scenario.releases
    if not any(severity(before)) or not any(
        start_of(manifest, route).snapshot.dgd for route in forecaster.routes(manifest)
    ):
        return None
    needed = _misnumbered(manifest.body, releases[-1], version)
    if not needed:
        return None
    if refusal := _refusal(manifest, with_override(manifest.body, needed, version), forecaster):
        later = _first_to_accept(manifest, with_override(manifest.body, needed, version), forecaster)
        helps = later and _calls_for_override(before)
        return Override(tuple(needed), version, before, refusal=refusal, accepted_from=later) if helps else None

    def replayed(components: Collection[str]) -> Result:
        return forecaster.result(replace(manifest, body=with_override(manifest.body, components, version)))

    best = replayed(needed)
    if not improves(best, before):
        return None
    for name in tuple(needed):
        fewer = [other for other in needed if other != name]
        if severity(attempt := replayed(fewer)) == severity(best):
            needed, best = fewer, attempt
    return Override(tuple(needed), version, best, _rolls_now(manifest, best.manifest.body, forecaster))


def with_override(dgd: Json, names: Collection[str], version: str) -> Json:
    edited = {name: {**it, FIELD: version} if name in names else it for name, it in components_of(dgd).items()}
    spec = dgd["spec"]
    if dgd["apiVersion"] == ALPHA:
        return {**dgd, "spec": {**spec, "services": {**spec["services"], **edited}}}
    return {**dgd, "spec": {**spec, "components": list(edited.values())}}


def _misnumbered(dgd: Json, release: Release, version: str) -> list[str]:
    """NVIDIA's own version tags are true, and so is an override that someone already wrote."""
    names = []
    for name, component in components_of(dgd).items():
        image = runtime_image(component, release)
        tagged = image_version(image)
        trusted = tagged and (image.startswith(_NVIDIA_IMAGES) or tagged == image_version(f"image:{version}"))
        if image and not trusted and FIELD not in component:
            names.append(name)
    return names


def _calls_for_override(result: Result) -> bool:
    findings = (finding for upgrade in result.upgrades for finding in upgrade.findings)
    return any(change.name in _REMEDIED for finding in findings for change in finding.changes)


def _refusal(manifest: Manifest, edited: Json, forecaster: Forecaster) -> str | None:
    for route in forecaster.routes(manifest):
        applied = update(start_of(manifest, route).snapshot, edited, route.operators[0])
        if why := applied.refused or applied.unsupported:
            return why
    return None


def _first_to_accept(manifest: Manifest, edited: Json, forecaster: Forecaster) -> str | None:
    route = forecaster.routes(manifest)[0]
    snapshot = start_of(manifest, route).snapshot
    for operator in route.operators[1:]:
        snapshot = take_over(snapshot, operator)
        applied = update(snapshot, edited, operator)
        if not applied.refused and not applied.unsupported:
            return operator.release.name
    return None


def _rolls_now(manifest: Manifest, edited: Json, forecaster: Forecaster) -> tuple[str, ...]:
    providers = []
    for route in forecaster.routes(manifest):
        running = start_of(manifest, route).snapshot
        findings = compare(running, update(running, edited, route.operators[0])).findings
        if any(finding.verdict in (Verdict.BREAKS, Verdict.ROLLS) for finding in findings):
            providers.append(route.operators[0].provider.value)
    return tuple(providers)
