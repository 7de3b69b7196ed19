"""From an installed operator's configuration back to the Helm values that give it, for the next chart to take."""

from dataclasses import replace
from functools import reduce
from typing import Any

from dgdaudit.model.inputs import Installation
from dgdaudit.model.names import SUBCHART
from dgdaudit.model.objects import Json
from dgdaudit.model.release import Release
from dgdaudit.rules.settings.chart import COPIED
from dgdaudit.rules.settings.resolved import Settings

_NATS = "infrastructure.natsAddress"
_VALUES = {
    **{setting: f"{SUBCHART}.{value}" for setting, (value, _) in COPIED.items()},
    _NATS: f"{SUBCHART}.natsAddr",
    "infrastructure.etcdAddress": f"{SUBCHART}.etcdAddr",
    "checkpoint.enabled": f"{SUBCHART}.checkpoint.enabled",
    "orchestrators.kaiScheduler.enabled": "global.kai-scheduler.enabled",
    "orchestrators.volcanoScheduler.enabled": "global.volcano-scheduler.enabled",
}


def values_behind(installation: Installation, release: Release) -> Json:
    """A setting that equals its chart's default is taken to be that default, and so follows the next chart's."""
    defaults = Settings(release, replace(installation, values={}, config=None))
    installed = Settings(release, installation)
    values: Json = {}
    for setting, path in _VALUES.items():
        if (value := installed.get(setting)) != defaults.get(setting):
            _assign(values, *(("global.nats.install", False) if setting == _NATS and not value else (path, value)))
    return values


def _assign(values: Json, path: str, value: Any) -> None:
    *parents, key = path.split(".")
    reduce(lambda parent, name: parent.setdefault(name, {}), parents, values)[key] = value
