"""From what the user knows of an installation to the configuration that each release's operator runs with."""

from dgdaudit.model.inputs import Installation, Provider
from dgdaudit.model.objects import Json, dig
from dgdaudit.model.release import Release
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.settings.chart import switched_on
from dgdaudit.rules.settings.coverage import unmodelled_settings
from dgdaudit.rules.settings.resolved import Settings

__all__ = ["operator_for", "provider_from_values", "unmodelled_settings"]


def operator_for(release: Release, installation: Installation) -> Operator:
    return Operator(release, installation.provider, Settings(release, installation), installation.pull_secrets)


def provider_from_values(values: Json) -> Provider | None:
    """Only an explicit word on Grove counts: the values given may be a fragment of those installed."""
    if switched_on(values, "grove"):
        return Provider.GROVE
    return Provider.LWS if dig(values, "global", "grove", "enabled") in (False, "false") else None
