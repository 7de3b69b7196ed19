"""Merges the command line over `.dgdaudit.yaml`, into the upgrade that is asked about."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path

from dgdaudit.catalog.releases import catalog
from dgdaudit.cli.config import Config, load_config
from dgdaudit.forecast.scenario import Scenario, Sides, stops
from dgdaudit.manifests.secrets import known_pull_secrets
from dgdaudit.manifests.values import load_values
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Installation, Provider, PullSecret
from dgdaudit.rules.settings import provider_from_values


def configured(config_file: Path | None, **options: object) -> Config:
    """An option replaces the file's setting of the same name. A list on the command line replaces the file's list."""
    if "" in options.values():
        raise UserError("an option is empty; is a variable unset?")
    given = {name: tuple(value) if isinstance(value, list) else value for name, value in options.items() if value}
    return replace(load_config(config_file), **given)  # type: ignore[arg-type]


def settings_among(parameters: Mapping[str, object]) -> dict[str, object]:
    """Those of a command's parameters that `.dgdaudit.yaml` can set too."""
    return {field.name: parameters[field.name] for field in fields(Config) if field.name in parameters}


def both_ends(config: Config) -> tuple[str, str]:
    if not config.old or not config.new:
        raise UserError("give --from and --to: the release that runs now, and the one to move to")
    return config.old, config.new


def sides_of(config: Config, found_secrets: Sequence[PullSecret] = (), *, recorded: bool = False) -> Sides:
    """`recorded`: a reference build is involved, which implies the recordings' conditions: no pull secrets."""
    old = load_values([*config.values, *config.from_values], config.assignments)
    new = load_values([*config.values, *config.to_values], config.assignments)
    provider = config.provider or provider_from_values(old) or provider_from_values(new)
    secrets = known_pull_secrets(found_secrets, config.pull_secrets)
    before = Installation(provider or Provider.GROVE, old, secrets or ())
    after = Installation(config.provider or provider_from_values(new) or before.provider, new, secrets or ())
    return Sides(before, after, provider is not None, recorded or secrets is not None)


def scenario_of(
    config: Config, found_secrets: Sequence[PullSecret] = (), *, direct: bool = False, show_input: bool = False
) -> Scenario:
    old, new = map(catalog().release, both_ends(config))
    origin = catalog().release(config.origin) if config.origin else None
    sides = sides_of(config, found_secrets, recorded=old.reference or new.reference)
    return Scenario(stops(old, new, direct), sides, origin, show_input)
