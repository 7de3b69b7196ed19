"""Turns what is not known into `unknown`, but only for the DGDs whose outcome depends on it."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from dgdaudit.audit import rules
from dgdaudit.audit.pod_groups import pod_groups
from dgdaudit.audit.results import RANK, Cost, Finding, Verdict
from dgdaudit.catalog.releases import catalog
from dgdaudit.forecast.attribution import identity, suspects
from dgdaudit.forecast.hop import Hop, travel
from dgdaudit.forecast.scenario import Route
from dgdaudit.forecast.start import start_of
from dgdaudit.model.inputs import Manifest, PullSecret
from dgdaudit.rules.pods.pull_secrets import registry_host


def with_unconfirmed_changes(manifest: Manifest, hops: list[Hop], route: Route) -> list[Hop]:
    """Replays the whole route with each guess that this DGD touched made the other way."""
    guesses = [
        (position, change)
        for position, operator in enumerate(route.operators)
        for change in sorted(operator.release.unconfirmed & operator.release.asked)
    ]
    doubted = hops
    for position, change in guesses:
        others = _replayed(manifest, route.with_operator(position, route.toggled(position, change)))
        name = route.operators[position].release.name
        doubt = rules.UNCONFIRMED_CHANGE.finding(
            f"The outcome depends on whether {name} has {change}, which is not confirmed.",
            changes=(catalog().changes[change],),
        )
        doubted = [_doubted(*sides, doubt) for sides in zip(doubted, hops, others, strict=True)]
    return doubted


def with_unknown_pull_secrets(manifest: Manifest, hops: list[Hop], route: Route) -> list[Hop]:
    """Replays the route with a pull secret for every registry in use, where its releases treat those differently."""
    if not route.pull_secret_changes:
        return hops
    images = (
        container.get("image", "")
        for group in pod_groups(obj for hop in hops for obj in hop.before.objects)
        for key in ("containers", "initContainers")
        for container in group.spec.get(key) or ()
    )
    registries = sorted(set(map(registry_host, images)))
    supposed = route.with_pull_secrets(tuple(PullSecret(f"for-{n}", (it,)) for n, it in enumerate(registries)))
    doubted = []
    for position, (hop, other) in enumerate(zip(hops, _replayed(manifest, supposed), strict=True), 1):
        if _serious(other.findings) - _serious(hop.findings):
            old, new = (operator.release for operator in route.operators[position - 1 : position + 1])
            changes = tuple(catalog().changes[it] for it in suspects(old, new, route.pull_secret_changes & new.asked))
            hop = replace(hop, findings=(*hop.findings, rules.PULL_SECRETS_UNKNOWN.finding(changes=changes)))
        doubted.append(hop)
    return doubted


def _replayed(manifest: Manifest, route: Route) -> list[Hop]:
    return travel(manifest.body, start_of(manifest, route).snapshot, route, explain=False)


def _serious(findings: Iterable[Finding]) -> set[Hashable]:
    return {identity(finding) for finding in findings if RANK[finding.verdict] <= RANK[Verdict.UNKNOWN]}


def _doubted(hop: Hop, guessed: Hop, other: Hop, doubt: Finding) -> Hop:
    """What shows under only one of the guesses is no longer certain."""
    uncertain = _serious(guessed.findings) ^ _serious(other.findings)
    if not uncertain:
        return hop
    findings: Sequence[Finding] = [
        replace(finding, verdict=Verdict.UNKNOWN) if identity(finding) in uncertain else finding
        for finding in hop.findings
    ]
    still_rolls = any(finding.verdict is Verdict.ROLLS for finding in findings)
    return replace(hop, findings=(*findings, doubt), cost=hop.cost if still_rolls else Cost())
