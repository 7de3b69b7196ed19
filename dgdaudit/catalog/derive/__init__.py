"""Derives a layout table from a checkout of Dynamo, or of Grove."""

from collections.abc import Mapping
from pathlib import Path

import orjson

from dgdaudit.catalog.derive.gotypes import GoTypes
from dgdaudit.catalog.derive.modules import Modules
from dgdaudit.catalog.derive.openapi import Schemas
from dgdaudit.catalog.layouts import SECTIONS, Table, load_table
from dgdaudit.model.errors import UserError
from dgdaudit.model.objects import DCD_KIND, DGD_KIND

_OWN_KINDS = (DGD_KIND, DCD_KIND, "DynamoGraphDeploymentScalingAdapter")
_LWS = "sigs.k8s.io/lws"
_INFERENCE = "sigs.k8s.io/gateway-api-inference-extension"
_WRITTEN = {
    "Service": "k8s.io/api/core/v1",
    "Deployment": "k8s.io/api/apps/v1",
    "PodCliqueSet": "github.com/ai-dynamo/grove/operator/api/core/v1alpha1",
    "LeaderWorkerSet": f"{_LWS}/api/leaderworkerset/v1",
    "InferencePool": f"{_INFERENCE}/api/v1",
}
_WRITTEN_CRDS = {
    _LWS: "leaderworkerset.x-k8s.io_leaderworkersets.yaml",
    _INFERENCE: "inference.networking.k8s.io_inferencepools.yaml",
}
_PACKAGES = {**dict.fromkeys(_OWN_KINDS, "{version}"), "LeaderWorkerSet": "lws", "InferencePool": "inference"}
_CRDS = "config/crd/bases"


def derive(checkout: Path, modules: Mapping[str, Path]) -> Table:
    for operator in (checkout / "deploy/operator", checkout):
        if (operator / "go.mod").is_file() and (operator / _CRDS).is_dir():
            return _dynamo(operator, Modules(operator, modules))
    if files := sorted(checkout.glob("operator/api/core/v1alpha1/crds/*.yaml")):
        schemas = Schemas({})
        for path in files:
            schemas.read(path, {"PodCliqueSet": "grove"})
        return {"types": {}, "schemas": schemas.objects, "crds": schemas.crds}
    raise UserError(f"{checkout} is no checkout of Dynamo or Grove: it has no deploy/operator with go.mod and {_CRDS}")


def _dynamo(operator: Path, modules: Modules) -> Table:
    types = GoTypes(modules)
    for version in sorted(operator.glob("api/v*")):
        package = f"{modules.main}/api/{version.name}"
        for kind in _OWN_KINDS:
            if types.defines(package, kind):
                types.named(package, kind)
    if not types.structs:
        raise UserError(f"{operator / 'api'} defines no {DGD_KIND}")
    for kind, package in _WRITTEN.items():
        if modules.owner(package):
            types.named(package, kind)

    schemas = Schemas(types.structs)
    # The DGD's file comes first, so that its schemas get the plain names.
    files = sorted((operator / _CRDS).glob("*.yaml"), key=lambda path: ("graphdeployments." not in path.name, path))
    files += [
        modules.folder(f"{module}/{_CRDS}") / name for module, name in _WRITTEN_CRDS.items() if modules.owner(module)
    ]
    for path in files:
        schemas.read(path, _PACKAGES)
    # The operator leaves this empty, and LeaderWorkerSet's webhook fills it in before the schema is checked.
    if rollout := schemas.objects.get("lws.RolloutStrategy"):
        del rollout["properties"]["type"]["enum"]
    return {"types": types.structs, "schemas": schemas.objects, "crds": schemas.crds}


def as_text(table: Table, base: str | None = None) -> str:
    """The table's file: one field a line, and only the entries that differ from the shipped table `base`."""
    inherited = load_table(base) if base else {}
    parts = [f'"base": {_compact(base)}'] if base else []
    for section in SECTIONS:
        old, new = inherited.get(section, {}), table[section]
        # Compared as text, since the order of fields matters.
        differing = [name for name in sorted({*old, *new}) if _compact(old.get(name)) != _compact(new.get(name))]
        entries = [f'"{name}": {_entry(new.get(name), section)}' for name in differing]
        parts += [f'"{section}": {_block(entries, "")}'] if entries else []
    return _block(parts, "") + "\n"


def _entry(entry: Mapping[str, object] | None, section: str) -> str:
    if not entry:
        return _compact(entry)
    spread = {"schemas": "properties", "crds": "versions"}.get(section)
    lines = [
        f"{_compact(key)}: {_entry(value, '') if key == spread and isinstance(value, dict) else _compact(value)}"
        for key, value in entry.items()
    ]
    return _block(lines, " ")


def _block(lines: list[str], indent: str) -> str:
    return "{\n" + ",\n".join(indent + line.replace("\n", f"\n{indent}") for line in lines) + "\n}"


def _compact(value: object) -> str:
    return orjson.dumps(value).decode()
