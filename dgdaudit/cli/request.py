"""Merges the command line over `.dgdaudit.yaml`, into the upgrade that is asked about."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path

from dgdaudit.catalog.releases import catalog
from dgdaudit.cli.config import DEFAULT_FILE, Config, load_config
from dgdaudit.forecast.scenario import Scenario, Sides, stops
from dgdaudit.manifests.reader import Inputs
from dgdaudit.manifests.secrets import known_pull_secrets
from dgdaudit.manifests.values import load_values, merge_values
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Installation, Installed, Provider, PullSecret
from dgdaudit.model.objects import Json
from dgdaudit.rules.settings import provider_from_values
from dgdaudit.rules.settings.installed import values_behind
from dgdaudit.rules.settings.shape import check_shape


def configured(config_file: Path | None, **options: object) -> Config:
    """An option replaces the file's setting of the same name. A list on the command line replaces the file's list."""
    given = {name: tuple(value) if isinstance(value, list) else value for name, value in options.items() if value}
    return replace(load_config(config_file), **given)  # type: ignore[arg-type]


def settings_among(parameters: Mapping[str, object]) -> dict[str, object]:
    """Those of a command's parameters that `.dgdaudit.yaml` can set too."""
    return {field.name: parameters[field.name] for field in fields(Config) if field.name in parameters}


def both_ends(config: Config) -> tuple[str, str]:
    if not config.old or not config.new:
        raise UserError("give --from and --to: the release that runs now, and the one to move to")
    return config.old, config.new


def sides_of(
    config: Config,
    found_secrets: Sequence[PullSecret] = (),
    *,
    recorded: bool = False,
    installed: Installed | None = None,
) -> Sides:
    """`recorded`: a reference build is involved, which implies the recordings' conditions: no pull secrets."""
    old = load_values([*config.values, *config.from_values], config.assignments)
    new = load_values([*config.values, *config.to_values], config.assignments)
    check_shape(old)
    check_shape(new)
    secrets = known_pull_secrets(found_secrets, config.pull_secrets)
    if installed:
        return _sides_in_cluster(config, installed, old, new, secrets or ())
    switched = _switched_to(old, new)
    provider = config.provider or provider_from_values(old)
    before = Installation(provider or Provider.GROVE, old, secrets or ())
    after = Installation(switched or before.provider, new, secrets or ())
    return Sides(before, after, provider is not None, recorded or secrets is not None, switched is not None)


def _switched_to(old: Json, new: Json) -> Provider | None:
    """Where the two sides' values differ on Grove. The chart leaves it off unless they turn it on."""
    was, becomes = provider_from_values(old), provider_from_values(new)
    return None if was == becomes or (was is Provider.LWS and not becomes) else becomes or Provider.LWS


def _sides_in_cluster(
    config: Config, installed: Installed, old: Json, new: Json, secrets: tuple[PullSecret, ...]
) -> Sides:
    found = replace(installed.installation, pull_secrets=secrets)
    carried = found.values
    if found.config is not None and (release := catalog().find(config.old or installed.version or "")):
        carried = merge_values(values_behind(found, release), carried)
    before = replace(found, provider=config.provider or found.provider, values=merge_values(carried, old))
    switched = _switched_to(old, new) if provider_from_values(new) else None
    provider = switched or config.provider or provider_from_values(new) or found.provider
    after = replace(found, provider=provider, values=merge_values(carried, new), config=None)
    return Sides(before, after, switches_grove=provider is not before.provider)


def with_cluster_facts(config: Config, inputs: Inputs) -> Config:
    """A cluster, or its export, tells the release that runs now. What it could not tell becomes a doubt."""
    installed = inputs.installed
    if not installed:
        return config
    if installed.unread_secrets and not config.pull_secrets:
        doubt = f"{installed.unread_secrets} Or give --pull-secret NAME=REGISTRY, or --pull-secret none."
        inputs.manifests = [replace(it, doubts=(*it.doubts, doubt)) for it in inputs.manifests]
    if not config.old and not installed.version:
        raise UserError("the installed release could not be found in the cluster; give it with --from")
    given, found = (catalog().find(name or "") for name in (config.old, installed.version))
    if given and found and given.version != found.version and not installed.assumptions:
        raise UserError(
            f"the cluster runs {found.name}, not {given.name}; leave out --from, and `from` in {DEFAULT_FILE}"
        )
    return replace(config, old=config.old or installed.version)


def scenario_of(config: Config, inputs: Inputs, *, direct: bool = False, show_input: bool = False) -> Scenario:
    config = with_cluster_facts(config, inputs)
    old, new = map(catalog().release, both_ends(config))
    origin = catalog().release(config.origin) if config.origin else None
    sides = sides_of(config, inputs.pull_secrets, recorded=old.reference or new.reference, installed=inputs.installed)
    return Scenario(stops(old, new, direct), sides, origin, show_input)
