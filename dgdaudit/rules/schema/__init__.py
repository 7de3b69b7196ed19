"""What the API server does with a custom resource under kubectl's strict validation, CEL rules aside.

The status is passed over: it is dropped on create, written apart from the spec, and no hash or pod depends on it.
"""

from typing import NamedTuple

from dgdaudit.catalog.layouts import Layout, grove_layout, layout_of, lws_layout
from dgdaudit.model.objects import Json, dig, without
from dgdaudit.model.release import Release
from dgdaudit.model.words import some
from dgdaudit.rules.outcomes import Refused, Unsupported
from dgdaudit.rules.schema.checks import problems
from dgdaudit.rules.schema.names import is_dns_label, is_dns_subdomain, metadata_errors
from dgdaudit.rules.schema.pruning import pruned
from dgdaudit.rules.schema.ratcheting import new_problems
from dgdaudit.rules.wire import normalize

_ENVELOPE = ("apiVersion", "kind", "metadata", "status")
_MOST_SHOWN = 10
_SETTLE = "`dgdaudit handoff` with the real operator settles it"


class Defaulted(NamedTuple):
    body: Json
    unknown: tuple[str, ...]
    """The paths of the fields that were dropped because the release does not know them."""


class CelRule(NamedTuple):
    path: str
    rule: str
    message: str


def defaulted(release: Release, obj: Json) -> Defaulted:
    """Without nulls and unknown fields, and with the CRD's defaults. Nothing is validated."""
    layout, root = _root(release, obj, Unsupported)
    content = _content(obj)
    kept, unknown = pruned(layout, root, content)
    known = layout_of(release).fields("meta.ObjectMeta")
    metadata = obj.get("metadata") or {}
    if stray := [f"metadata.{key}" for key in metadata if key not in known]:
        obj = {**obj, "metadata": {key: value for key, value in metadata.items() if key in known}}
    if kept is not content:
        obj = {key: obj[key] for key in _ENVELOPE if key in obj} | _content(kept)
    return Defaulted(obj, (*stray, *unknown))


def accept(release: Release, obj: Json) -> Json:
    """The object as the mutating webhooks receive it."""
    layout, _ = _root(release, obj, Refused)
    body, unknown = defaulted(release, obj)
    if not unknown:
        return body
    fields = some([f'unknown field "{path}"' for path in unknown], _MOST_SHOWN)
    if layout.derived:
        raise Refused(f"strict decoding error: {fields}")
    unmodelled = {edit["field"] for edit in release.layout_edits if edit.get("unmodelled")}
    if all(path.rpartition(".")[2] in unmodelled for path in unknown):
        raise Unsupported(f"the rules do not model {some(unknown, _MOST_SHOWN)}, which {release.name} has. {_SETTLE}")
    raise Unsupported(f"{fields}: either a typo, or a field of {release.name} that the rules do not model. {_SETTLE}")


def validate(release: Release, obj: Json, old: Json | None = None) -> None:
    """On an update, `old` is the stored object in the same API version: what was wrong with it may stay wrong."""
    layout, root = _root(release, obj, Refused)
    content = _content(obj)
    found = () if old is not None and content and content == _content(old) else problems(layout, root, content)
    if found and old is not None:
        found = new_problems(layout, root, found, obj, old)
    metadata = normalize(release, "meta.ObjectMeta", obj.get("metadata"))
    name, namespace = metadata.get("name", ""), metadata.get("namespace", "default")
    errors = metadata_errors(metadata, "metadata")
    if not is_dns_subdomain(name):
        errors.append(f'metadata.name: Invalid value: "{name}": must be a lowercase RFC 1123 subdomain')
    if not is_dns_label(namespace):
        errors.append(f'metadata.namespace: Invalid value: "{namespace}": must be a lowercase RFC 1123 label')
    invalid = f'{obj["kind"]} "{name}" is invalid'
    # A later release may have widened an enum, and the nearest layout would not show it.
    doubts = [str(problem) for problem in found if problem.choice and not layout.derived]
    if len(errors) + len(found) > len(doubts):
        raise Refused(f"{invalid}: {some([*errors, *map(str, found)], _MOST_SHOWN)}")
    if doubts:
        cause = f"either a typo, or a value of {release.name} that the rules do not model"
        raise Unsupported(f"{obj['kind']} {name}: {some(doubts, _MOST_SHOWN)}: {cause}. {_SETTLE}")


def cel_rules(release: Release, type_name: str) -> list[CelRule]:
    """Every CEL rule of a resource such as "v1beta1.DynamoGraphDeployment". "[]" is any item, "{}" any map value."""
    layout, rules = layout_of(release), []

    def collect(schema: Json, path: str) -> None:
        schema = layout.resolved(schema)
        for each in schema.get("x-kubernetes-validations", ()):
            rules.append(CelRule(path, each["rule"], each.get("message", "")))
        for key, child in schema.get("properties", {}).items():
            collect(child, f"{path}.{key}" if path else key)
        for key, mark in (("items", "[]"), ("additionalProperties", "{}")):
            if key in schema:
                collect(schema[key], path + mark)

    version, _, kind = type_name.partition(".")
    collect(layout.schema(kind, version), "")
    return rules


def _root(release: Release, obj: Json, unserved: type[Exception]) -> tuple[Layout, str]:
    version = obj["apiVersion"].partition("/")[2]
    match obj["kind"]:
        case "PodCliqueSet":
            layout = grove_layout(release.grove)
        case "LeaderWorkerSet":
            layout = lws_layout()
        case _:
            layout = layout_of(release)
    entry = dig(layout.crds, obj["kind"], "versions", version)
    if not entry or not entry["served"]:
        raise unserved(f'no matches for kind "{obj["kind"]}" in version "{obj["apiVersion"]}" under {release.name}')
    return layout, entry["schema"]["$ref"]


def _content(obj: Json) -> Json:
    return without(obj, *_ENVELOPE)
