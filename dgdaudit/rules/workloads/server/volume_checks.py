"""What Kubernetes refuses in the volumes of a pod template, after defaults."""

from dgdaudit.model.objects import Json, dig
from dgdaudit.rules.schema.names import is_dns_label
from dgdaudit.rules.wire import quantity_value
from dgdaudit.rules.workloads.server.checks import (
    Errors,
    climbs,
    each,
    exactly_one,
    is_relative,
    one_of,
    required,
    well_formed,
    within,
)
from dgdaudit.rules.workloads.server.container_checks import field_errors

_REQUIRED = {
    "persistentVolumeClaim": ("claimName",),
    "secret": ("secretName",),
    "configMap": ("name",),
    "hostPath": ("path",),
    "nfs": ("server", "path"),
    "csi": ("driver",),
    "ephemeral": ("volumeClaimTemplate",),
    "gitRepo": ("repository",),
    "gcePersistentDisk": ("pdName",),
    "awsElasticBlockStore": ("volumeID",),
    "azureFile": ("secretName", "shareName"),
    "azureDisk": ("diskName", "diskURI"),
    "cephfs": ("monitors",),
    "rbd": ("monitors", "image"),
    "iscsi": ("targetPortal", "iqn"),
    "glusterfs": ("endpoints", "path"),
    "flexVolume": ("driver",),
}
_HOST_PATH_TYPES = ("", "DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice")
_FILE_FIELDS = frozenset(f"metadata.{field}" for field in ("name", "namespace", "labels", "annotations", "uid"))
_ITEM_SOURCES = frozenset({"fieldRef", "resourceFieldRef"})


def volume_errors(volume: Json, path: str) -> Errors:
    yield from well_formed(volume, path, "name", is_dns_label)
    if len(volume) > 2:
        yield f"{path}: Forbidden: may not specify more than 1 volume type"
    for kind, source in volume.items():
        if kind != "name":
            yield from required(source, f"{path}.{kind}", *_REQUIRED.get(kind, ()))
            yield from _source_errors(kind, source, f"{path}.{kind}")


def _source_errors(kind: str, source: Json, path: str) -> Errors:
    match kind:
        case "emptyDir" if source.get("sizeLimit", "").startswith("-"):
            yield f"{path}.sizeLimit: Forbidden: must be a valid resource quantity"
        case "hostPath":
            yield from well_formed(source, path, "path", lambda file_path: not climbs(file_path))
            yield from one_of(source, path, "type", _HOST_PATH_TYPES)
        case "nfs":
            yield from well_formed(source, path, "path", lambda file_path: file_path.startswith("/"))
        case "secret" | "configMap" | "downwardAPI":
            yield from _file_errors(kind, source, path)
        case "projected":
            yield from _projection_errors(source, path)
        case "ephemeral" if claim := dig(source, "volumeClaimTemplate", "spec"):
            at = f"{path}.volumeClaimTemplate.spec"
            yield from required(claim, at, "accessModes")
            if quantity_value(dig(claim, "resources", "requests", "storage") or "0") <= 0:
                yield f"{at}.resources[storage]: Required value"


def _is_file(file_path: str) -> bool:
    return bool(file_path) and is_relative(file_path) and not file_path.startswith("..")


def _file_errors(kind: str, source: Json, path: str) -> Errors:
    yield from within(source, path, "defaultMode", 0, 0o777)
    for item, at in each(source, path, "items"):
        yield from well_formed(item, at, "path", _is_file)
        yield from within(item, at, "mode", 0, 0o777)
        if kind != "downwardAPI":
            yield from required(item, at, "key")
            continue
        yield from exactly_one(item, at, _ITEM_SOURCES, "source")
        if "fieldRef" in item:
            yield from field_errors(item["fieldRef"], f"{at}.fieldRef", _FILE_FIELDS)
        if "resourceFieldRef" in item:
            yield from required(item["resourceFieldRef"], f"{at}.resourceFieldRef", "containerName", "resource")


def _projection_errors(source: Json, path: str) -> Errors:
    yield from within(source, path, "defaultMode", 0, 0o777)
    files = [file for projection in source.get("sources") or () for file in _projected_files(projection)]
    if len(set(files)) < len(files):
        yield f"{path}: Invalid value: conflicting duplicate paths"
    for projection, at in each(source, path, "sources"):
        if len(projection) > 1:
            yield f"{at}: Forbidden: may not specify more than 1 volume type per source"
        for kind, projected in projection.items():
            if kind in ("secret", "configMap"):
                yield from required(projected, f"{at}.{kind}", "name")
            if kind == "serviceAccountToken":
                yield from within(projected, f"{at}.{kind}", "expirationSeconds", 600, 2**32)
                yield from well_formed(projected, f"{at}.{kind}", "path", _is_file)
            yield from _file_errors(kind, projected, f"{at}.{kind}")


def _projected_files(projection: Json) -> list[str]:
    """A service account token is left out, as Kubernetes lets it share a path."""
    items = [item for projected in projection.values() for item in projected.get("items") or ()]
    return [item["path"] for item in (*items, projection.get("clusterTrustBundle", {})) if item.get("path")]
