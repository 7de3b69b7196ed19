"""The operator's configuration after the manager's own defaults, by dotted path."""

from collections.abc import Iterator, Mapping
from typing import Any

from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Installation
from dgdaudit.model.names import SUBCHART
from dgdaudit.model.objects import Json
from dgdaudit.model.release import Release
from dgdaudit.rules.settings.chart import GMS_SNAPSHOT, chart_settings, gms_snapshot_gate
from dgdaudit.rules.wire import canonical_duration

_BACKEND = "discovery.backend"
_DELAY = "orchestrators.grove.terminationDelay"
_MANAGER_DEFAULTS = {_BACKEND: "kubernetes", _DELAY: "15m"}


class Settings(Mapping[str, Any]):
    """Consults the release when a key is read, so that a chart's change is attributed to the DGDs that feel it."""

    def __init__(self, release: Release, installation: Installation) -> None:
        if installation.config is None:
            given = {key: _as_written(key, value) for key, value in chart_settings(installation) if value}
        else:
            given = {key: value for key, value in flattened(installation.config) if value not in (None, "")}
        if gms_snapshot_gate(installation.values):
            given[GMS_SNAPSHOT] = True
        self.source = repr(installation)
        """Settings from the same source differ only by the changes that they consult."""
        self._release = release
        self._given = _checked(_MANAGER_DEFAULTS | given)

    def get(self, key: str, default: Any = None) -> Any:
        value = self._given.get(key)
        if callable(value):
            value = value(self._release) or None
        return default if value is None else value

    def __getitem__(self, key: str) -> Any:
        if (value := self.get(key)) is None:
            raise KeyError(key)
        return value

    def __iter__(self) -> Iterator[str]:
        return (key for key in self._given if self.get(key) is not None)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def flattened(tree: Json, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _as_written(key: str, value: Any) -> Any:
    """The chart quotes everything but its switches."""
    if isinstance(value, dict | list):
        raise UserError(f"Helm values: the value for the operator's {key} must be a single value")
    if callable(value):
        return value
    if key.endswith(".enabled"):
        return value != "false"
    return "true" if value is True else str(value)


def _checked(settings: dict[str, Any]) -> dict[str, Any]:
    if settings[_BACKEND] not in ("kubernetes", "etcd"):
        raise UserError(f"{SUBCHART}.discoveryBackend must be kubernetes or etcd")
    try:
        delay = canonical_duration(str(settings[_DELAY]))
    except ValueError:
        raise UserError(f"{SUBCHART}.dynamo.groveTerminationDelay must be a duration such as 4h") from None
    return settings | {_DELAY: canonical_duration(_MANAGER_DEFAULTS[_DELAY]) if delay == "0s" else delay}
