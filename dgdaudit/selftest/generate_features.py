"""Features that hold only together with something else in the DGD or in the cluster."""

from dgdaudit.model.objects import Json
from dgdaudit.selftest.generate_values import Dice

TOPOLOGY = "racks"
_DOMAINS = ("zone", "block", "rack", "host")  # broadest first


def add_topology(dice: Dice, spec: Json, components: list[Json], alpha: bool) -> None:
    constraint = {"topologyProfile" if alpha else "clusterTopologyName": TOPOLOGY}
    if dice.chance(0.6):
        constraint["packDomain"] = dice.pick(_DOMAINS[:2])
    spec["topologyConstraint"] = constraint
    for component in components:
        component.pop("providerOverride", None)
        if dice.chance(0.4 if "packDomain" in constraint else 0.9):
            component["topologyConstraint"] = {"packDomain": dice.pick(_DOMAINS[1:])}


def restart(dice: Dice, names: list[str], grove: bool) -> Json:
    """Without Grove's controller no clique becomes ready, so a restart in sequence would stop at its first step."""
    in_sequence: tuple[Json, ...] = (
        {},
        {"strategy": {"type": "Sequential"}},
        {"strategy": {"order": dice.shuffled(names)}},
    )
    return {"id": dice.pick(("1", "2026-05-01"))} | dice.pick(
        ({"strategy": {"type": "Parallel"}}, *(() if grove else in_sequence))
    )


def add_claim(dice: Dice, pod: Json, resources: Json) -> Json:
    """Returns the main container's resources, which use a claim that the pod is given."""
    source = dice.pick(("resourceClaimTemplateName", "resourceClaimName"))
    pod["resourceClaims"] = [{"name": "channel", source: "compute-domain"}]
    return resources | {"claims": [{"name": "channel"} | dice.pick(({}, {"request": "first"}))]}


def checkpoint(dice: Dice, schema_name: str) -> Json:
    """A checkpoint that is referred to is one whose state only a cluster knows, so none is."""
    config = {key: value for key, value in dice.object(schema_name).items() if key not in ("checkpointRef", "job")}
    config.pop("targetContainerName", None)
    if dice.chance(0.7):
        config["identity"] = dice.object(f"{schema_name.partition('.')[0]}.DynamoCheckpointIdentity")
    return config | ({"enabled": dice.chance(0.7)} if dice.layout.has_field(schema_name, "enabled") else {})
