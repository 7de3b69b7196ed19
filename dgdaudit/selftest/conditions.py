"""What is installed around the generated DGDs. No recording varies any of this."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from random import Random

from dgdaudit.model.inputs import PullSecret
from dgdaudit.model.objects import Json, dig
from dgdaudit.model.release import Release

_NATS: tuple[tuple[Json, Json], ...] = (
    ({}, {}),
    ({"nats": {"install": True}}, {}),
    ({"nats": {"install": False}}, {}),
    ({}, {"natsAddr": "nats://nats.messaging:4222"}),
)
_DISCOVERY: tuple[Json, ...] = ({}, {"discoveryBackend": "etcd", "etcdAddr": "etcd.storage:2379"})
_KAI: tuple[Json, ...] = ({}, {"kai-scheduler": {"enabled": True}})
_SECRETS = (
    PullSecret("ngc", ("nvcr.io",)),
    PullSecret("a-second-ngc", ("https://nvcr.io/v2/",)),
    PullSecret("company", ("registry.example.com:5000",)),
    PullSecret("tools", ("registry.example.com", "quay.io")),
    PullSecret("hub", ("https://index.docker.io/v1/",)),
    PullSecret("edge", ("docker.io",)),
)


@dataclass(frozen=True, slots=True)
class Case:
    dgd: Json
    pull_secrets: tuple[PullSecret, ...] = ()
    """Those in its namespace."""


def with_pull_secrets(dgd: Json) -> Case:
    random = Random(dgd["metadata"]["namespace"])
    return Case(dgd, tuple(random.sample(_SECRETS, random.choice((0, 0, 1, 2, 4)))))


def helm_values(first: int) -> Iterator[Json]:
    """Any 16 in a row hold every combination, and neighbours differ in nearly everything."""
    for turn in count(first):
        shared, own = _NATS[turn % 4]
        discovery, kai = _DISCOVERY[(turn + turn // 4) % 2], _KAI[(turn + turn // 2 + turn // 8) % 2]
        yield {"global": shared | kai, "dynamo-operator": own | discovery}


def spelled_for(release: Release, values: Json) -> Json:
    """The NATS switch moved, and a chart that has the new one refuses the old."""
    if (installed := dig(values, "global", "nats", "install")) is None or release.has("nats-switch-is-global"):
        return values
    return {**values, "dynamo-operator": {**values["dynamo-operator"], "nats": {"enabled": installed}}}
