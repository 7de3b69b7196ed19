"""DYN_DEPLOYMENT_CONFIG: JSON in an environment variable, from which the operator takes replicas and resources."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from dgdaudit.model.names import NVIDIA_GPU
from dgdaudit.model.objects import Json
from dgdaudit.rules.outcomes import ReconcileFailed
from dgdaudit.rules.wire import canonical_quantity, encode

VARIABLE = "DYN_DEPLOYMENT_CONFIG"
_FRONTEND_PORT = 8000


class _Config(NamedTuple):
    env: list[Json]
    """The variables, with the frontend's port written into the configuration."""
    defaults: Json
    resources: Json | None
    """In v1alpha1's form."""


def configured_service(service: Json) -> Json:
    frontend = service.get("componentType") == "frontend"
    config = _read(service.get("envs", ()), service["serviceName"], frontend=frontend, any_case=False)
    if config is None:
        return service
    service = {**config.defaults, **service, "envs": config.env}
    if config.resources is not None:
        service["resources"] = _overridden(service.get("resources", {}), config.resources)
    return service


def configured_main(component: Json, main: Json) -> Json:
    """A v1beta1 component, given its main container."""
    frontend = component.get("type") == "frontend"
    config = _read(main.get("env", ()), component["name"], frontend=frontend, any_case=True)
    if config is None:
        return component
    changed = {**main, "env": config.env}
    if config.resources is not None:
        changed["resources"] = _overridden(main.get("resources", {}), _quantities(config.resources))
    template = component["podTemplate"]
    containers = [changed if container is main else container for container in template["spec"]["containers"]]
    template = {**template, "spec": {**template["spec"], "containers": containers}}
    return {**config.defaults, **component, "podTemplate": template}


def _overridden(resources: Json, amounts: Json) -> Json:
    return resources | {side: resources.get(side, {}) | amounts for side in ("requests", "limits")}


def _quantities(resources: Json) -> dict[str, str]:
    named = {"cpu": resources.get("cpu"), "memory": resources.get("memory"), NVIDIA_GPU: resources.get("gpu")}
    written = {name: text for name, text in named.items() if text} | resources.get("custom", {})
    try:
        return {name: canonical_quantity(text) for name, text in written.items()}
    except ValueError as error:
        raise ReconcileFailed(f"{VARIABLE} holds a resource amount that is no quantity") from error


def _read(env: Sequence[Json], name: str, *, frontend: bool, any_case: bool) -> _Config | None:
    index = next((index for index, variable in enumerate(env) if variable["name"] == VARIABLE), None)
    if index is None:
        return None
    try:
        document = json.loads(env[index].get("value", ""), parse_float=_number, parse_constant=_number)
    except (ValueError, RecursionError) as error:
        raise ReconcileFailed(f"{VARIABLE} of {name} is not valid JSON") from error
    services = _typed(document, dict) or {}
    arguments = {key: _arguments(service) for key, service in services.items()}
    if frontend and any_case and name not in services:
        name = next((key for key in services if key.lower() == "frontend"), name)
    variables = list(env)
    if frontend:
        if services.get(name) is not None:
            document = {**services, name: {**services[name], "port": _FRONTEND_PORT}}
        variables[index] = {**env[index], "value": encode(document, sort_keys=True).decode()}
    return _Config(variables, *arguments.get(name, ({}, None)))


def _number(text: str) -> float:
    if not text.lstrip("-")[:1].isdigit():
        raise ValueError(text)
    return float(text)


def _arguments(service: Any) -> tuple[Json, Json | None]:
    arguments = _field(_typed(service, dict), "serviceargs", dict)
    workers, resources = _field(arguments, "workers", int), _field(arguments, "resources", dict)
    defaults = {} if workers is None else {"replicas": workers}
    if resources is None:
        return defaults, None
    amounts = {key: value for key in ("cpu", "memory", "gpu") if (value := _field(resources, key, str)) is not None}
    if (custom := _field(resources, "custom", dict)) is not None:
        amounts["custom"] = {key: _typed(value, str) or "" for key, value in custom.items()}
    return defaults, amounts


def _field(fields: Json | None, name: str, kind: type) -> Any:
    """Go matches a struct's fields whatever their case, and the last one wins."""
    values = [_typed(value, kind) for key, value in (fields or {}).items() if key.lower() == name]
    return values[-1] if values else None


def _typed(value: Any, kind: type) -> Any:
    if value is not None and type(value) is not kind:
        raise ReconcileFailed(f"{VARIABLE} has a {type(value).__name__} where the operator expects a {kind.__name__}")
    return value
