"""Helm passes over values in the wrong place without a word. An audit that did so would check another installation."""

from collections.abc import Iterator

from dgdaudit.model.errors import UserError
from dgdaudit.model.names import PLATFORM_CHART, SUBCHART
from dgdaudit.model.objects import Json
from dgdaudit.rules.settings.chart import TLS_VALUES, value_at
from dgdaudit.rules.settings.resolved import flattened

_OF_THE_OPERATOR = frozenset(
    {"natsAddr", "etcdAddr", "modelExpressURL", "discoveryBackend", "namespaceRestriction", "controllerManager"}
    | {"checkpoint", "featureGates", "dynamo", *TLS_VALUES}
)
_MAPPINGS = (
    *("global", *(f"global.{name}" for name in ("nats", "etcd", "grove", "kai-scheduler", "volcano-scheduler"))),
    SUBCHART,
    *(
        f"{SUBCHART}.{name}"
        for name in ("checkpoint", "namespaceRestriction", "dynamo", "dynamo.metrics", "dynamo.mpiRun")
    ),
)


def check_shape(values: Json) -> None:
    if problem := next(_problems(values), None):
        raise UserError(f"these are not values of the {PLATFORM_CHART} chart: {problem}")


def _problems(values: Json) -> Iterator[str]:
    if "apiVersion" in values and "kind" in values:
        yield "they are a Kubernetes object; give just the values that it holds"
    for key, value in values.items():
        if key in _OF_THE_OPERATOR:
            yield f"`{key}` belongs under `{SUBCHART}`"
        elif (
            key not in ("global", SUBCHART) and isinstance(value, dict) and (key == PLATFORM_CHART or SUBCHART in value)
        ):
            yield f"they are an umbrella chart's; give what is under `{key}`"
    for path, value in flattened(values):
        if "\xa0" in path or (path in _MAPPINGS and isinstance(value, str) and "\xa0" in value):
            yield f"there is a non-breaking space at `{path}`, where YAML needs a plain one"
    for path in _MAPPINGS:
        if not isinstance(value_at(values, path), dict | None):
            yield f"`{path}` must be a mapping"
