"""The other projects' APIs that Dynamo looks for, and the Helm values that go with a provider."""

from dgdaudit.catalog.crds import grove_crds, inference_crds, kai_crds, lws_crds
from dgdaudit.catalog.releases import catalog
from dgdaudit.model.inputs import Installation, Provider
from dgdaudit.model.objects import Json, dig
from dgdaudit.model.release import Release


def neighbour_crds(release: Release | None, provider: Provider, config: Json | None = None) -> list[Json]:
    """For a version that the catalog does not know, those of the newest one that it does."""
    release = release or catalog().published()[-1]
    crds = inference_crds(release)
    if provider is Provider.GROVE:
        crds = [*crds, *grove_crds(release)]
    if provider is Provider.LWS:
        crds = [*crds, *lws_crds(release)]
    elif dig(config, "orchestrators", "volcanoScheduler", "enabled"):
        crds = [*crds, *(crd for crd in lws_crds(release) if "volcano" in crd["spec"]["group"])]
    if dig(config, "orchestrators", "kaiScheduler", "enabled"):
        crds = [*crds, *kai_crds(release)]
    return crds


def helm_values(installation: Installation) -> Json:
    """Grove itself is never installed: its CRDs are enough for the operator to render for it."""
    shared = installation.values.get("global") or {}
    grove = {**(shared.get("grove") or {}), "enabled": installation.provider is Provider.GROVE, "install": False}
    return {**installation.values, "global": {**shared, "grove": grove}}
