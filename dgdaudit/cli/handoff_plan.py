"""From the options and `.dgdaudit.yaml` to the plan of a handoff between Dynamo's operators."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from dgdaudit.catalog.releases import catalog
from dgdaudit.cli.config import Config
from dgdaudit.cli.request import both_ends, sides_of, with_cluster_facts
from dgdaudit.forecast.scenario import BOTH_PROVIDERS, Scenario, Sides
from dgdaudit.handoff.choice import OperatorChoice
from dgdaudit.handoff.operators import EmbeddedOperators, Wanted, names_between, release_name
from dgdaudit.handoff.plan import Place, Plan, Run
from dgdaudit.live.dynamo import dynamo_subject
from dgdaudit.live.kube import Kube
from dgdaudit.live.subject import Subject
from dgdaudit.live.tilt import Tilt, read_tilt
from dgdaudit.manifests.reader import Inputs
from dgdaudit.manifests.values import merge_values
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Installation, Provider
from dgdaudit.rules.settings import provider_from_values


def dynamo_plan(
    config: Config,
    inputs: Inputs,
    ends: tuple[Wanted, Wanted],
    choice: OperatorChoice,
    place: Place,
    *,
    direct: bool = False,
    tilt_folder: Path | None = None,
) -> Plan:
    """`ends` are named by `config`."""
    config = with_cluster_facts(config, inputs)
    tilt = read_tilt(tilt_folder) if tilt_folder else None
    config = replace(config, new=config.new or "tilt") if tilt else config
    old, new = (replace(end, name=release_name(name)) for end, name in zip(ends, both_ends(config), strict=True))
    new = _tilted(new, tilt, place) if tilt else new
    history = _history(config.origin, old.name)
    way = [*history, old, *map(Wanted, names_between(old.name, new.name, direct)), new]
    releases = [release for wanted in way[len(history) :] if (release := catalog().find(wanted.name))]
    predictable = len(releases) == len(way) - len(history) and not tilt
    if old.name == new.name and (old.is_named or new.is_named):
        way[-1], predictable = _as_candidate(new), False

    recorded = any(release.reference for release in releases)
    sides = sides_of(config, inputs.pull_secrets, recorded=recorded, installed=inputs.installed)
    sides = _with_tilt(sides, tilt, config.provider) if tilt else sides
    if place.context and not sides.provider_known:
        sides = replace(sides.under(_provider_in(place.context)), provider_known=True)
    embedded = EmbeddedOperators(choice, place.offline)
    build = partial(_embedded, embedded) if place.is_embedded else partial(_with_helm, choice, place, inputs)
    origin = catalog().find(config.origin or "")
    runs = []
    for under in [sides] if sides.provider_known else map(sides.under, BOTH_PROVIDERS):
        installations = [under.old if position <= len(history) else under.new for position in range(len(way))]
        scenario = Scenario(tuple(releases), replace(under, provider_known=True), origin) if predictable else None
        runs.append(Run(under.old.provider.value, build(way, installations), scenario))
    return Plan(runs, sides, len(history), embedded.fallbacks, tilt.notices if tilt else ())


def _history(origin: str | None, old: str) -> list[Wanted]:
    first = release_name(origin) if origin else old
    return [] if first == old else [Wanted(name) for name in (first, *names_between(first, old, direct=False))]


def _as_candidate(wanted: Wanted) -> Wanted:
    """Two builds of one version need two names."""
    if not wanted.is_named:
        raise UserError(f"both sides are {wanted.name}, so the build that you give belongs on the --to side")
    chart = wanted.chart or (None if wanted.source else wanted.published("chart"))
    return replace(wanted, name=f"{wanted.name}+candidate", started_as=wanted.version, chart=chart)


def _embedded(
    operators: EmbeddedOperators, way: Sequence[Wanted], installations: Sequence[Installation]
) -> Subject[Any]:
    return dynamo_subject(operators.along(way, installations), installations[0].pull_secrets)


def _with_helm(
    choice: OperatorChoice, place: Place, inputs: Inputs, way: Sequence[Wanted], installations: Sequence[Installation]
) -> Subject[Any]:
    from dgdaudit.live.helm_release import HelmRelease, operator_namespace

    if choice is OperatorChoice.RULES or any(wanted.manager for wanted in way):
        raise UserError(
            "--kind and --context run images; a manager binary and the rules need the embedded control plane"
        )
    namespace = operator_namespace([manifest.body for manifest in inputs.manifests], installations[0].helm_namespace)
    releases = [
        HelmRelease(wanted.name, wanted.load_chart(place.offline), installation, wanted.image, namespace, place.offline)
        for wanted, installation in zip(way, installations, strict=True)
    ]
    # Its log comes through a kubelet, and so later.
    return replace(dynamo_subject(releases, installations[0].pull_secrets), quiet=1.5)


def _provider_in(context: str) -> Provider:
    groups = {resource.group for resource in Kube.connect(None, context).resources()}
    return Provider.GROVE if "grove.io" in groups else Provider.LWS


def _tilted(new: Wanted, tilt: Tilt, place: Place) -> Wanted:
    if new.manager or new.source or new.chart:
        raise UserError("--tilt gives the new operator, so it takes no --to-manager, --to-source or --to-chart")
    if place.context is not None:
        tilt.check_context(place.context)
    if not place.is_embedded and not new.image:
        raise UserError("in a cluster, --tilt needs the image that Tilt built: give --to-image")
    return replace(
        new, manager=None if new.image else tilt.manager, source=tilt.source, started_as=tilt.operator_version
    )


def _with_tilt(sides: Sides, tilt: Tilt, provider: Provider | None) -> Sides:
    """Its settings hold on both sides, so that only the working tree makes a difference."""

    def tilted(side: Installation) -> Installation:
        values = merge_values(tilt.values, side.values)
        chosen = provider or provider_from_values(values) or Provider.LWS
        return replace(side, provider=chosen, values=values, helm_namespace=tilt.namespace)

    return replace(sides, old=tilted(sides.old), new=tilted(sides.new), provider_known=True)
