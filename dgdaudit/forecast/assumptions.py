"""What a report takes for granted, one sentence each."""

from collections.abc import Iterator, Sequence

from dgdaudit.forecast.scenario import Scenario, Sides
from dgdaudit.model.inputs import Manifest, Provider
from dgdaudit.model.objects import is_exported
from dgdaudit.rules.policy import prerequisites


def about_inputs(manifests: Sequence[Manifest], sides: Sides) -> Iterator[str]:
    if assumed := sum(manifest.namespace_assumed for manifest in manifests):
        which = "One DGD names" if assumed == 1 else f"{assumed} DGDs name"
        yield f"{which} no namespace, so `default` was assumed. It enters the hash; set it with --namespace."
    if not sides.provider_known:
        yield "No provider was given: grove applies if Grove is installed, and lws if it is not. Set --provider."
    if sides.old.config is None and not sides.old.values and not sides.new.values:
        yield "Each release runs with its chart's default values. Give yours with --values."
    if sides.old.config is not None:
        yield (
            "The new release keeps the installed settings, except that the old chart's defaults give way to the new"
            " chart's. If you set such a value yourself, say global.nats.install, give it with --values."
        )
    if not sides.pull_secrets_known:
        yield "No pull secrets were given. A DGD is unknown only where one would change its verdict."


def about_scenario(manifests: Sequence[Manifest], scenario: Scenario) -> Iterator[str]:
    if not all(is_exported(manifest.body) for manifest in manifests):
        origin = (scenario.origin or scenario.releases[0]).name
        hint = "" if scenario.origin else " If they are older, set --origin."
        yield f"The manifests were first applied under {origin}.{hint}"
    yield "What the DGDs refer to exists: volume claims, device classes, topologies and the InferencePool API."
    sides = scenario.sides if scenario.sides.provider_known else scenario.sides.under(Provider.GROVE)
    yield from (f"{sentence}." for sentence in prerequisites(scenario.releases[0], scenario.releases[-1], sides.new))
