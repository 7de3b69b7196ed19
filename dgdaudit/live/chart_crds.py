"""CRDs from a folder. Dynamo's are megabytes of YAML, so each file is parsed once and kept as JSON."""

from pathlib import Path

import orjson

from dgdaudit.catalog.cache import cached_bytes, sha256
from dgdaudit.live.archives import MIB, TooLarge
from dgdaudit.live.charts import Chart
from dgdaudit.live.rendering import Rendering
from dgdaudit.manifests.documents import read_documents
from dgdaudit.model.errors import FileError
from dgdaudit.model.objects import Json, dig

MAX_FILE = 32 * MIB


def read_crds(folder: Path) -> list[Json]:
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".yaml", ".yml", ".json") and path.is_file())
    return [crd for file in files for crd in _read(file)]


def shipped_crds(chart: Chart, rendering: Rendering) -> list[Json]:
    """What `helm install` creates: templated CRDs, and the crds/ of the chart and its enabled subcharts."""
    subcharts = [chart.folder / "charts" / each.chart for each in chart.dependencies if each.name in rendering.enabled]
    filed = [crd for folder in (chart.folder, *subcharts) for crd in read_crds(folder / "crds")]
    return [*filed, *(obj for obj in rendering.objects if obj["kind"] == "CustomResourceDefinition")]


def _read(file: Path) -> list[Json]:
    if file.stat().st_size > MAX_FILE:
        raise TooLarge(str(file), MAX_FILE)
    try:
        content = file.read_bytes()
    except OSError as error:
        raise FileError(str(file), None, error.strerror or "cannot be read") from error
    crds: list[Json] = orjson.loads(cached_bytes("crds", sha256(content), lambda: orjson.dumps(_parse(file))))
    return crds


def _parse(file: Path) -> list[Json]:
    documents = read_documents(file).values
    listed = (item for document in documents for item in dig(document, "items") or [document])
    crds = [item for item in listed if dig(item, "kind") == "CustomResourceDefinition"]
    for crd in crds:
        versions = dig(crd, "spec", "versions")
        versioned = isinstance(versions, list) and all(dig(version, "name") for version in versions)
        if not (versioned and dig(crd, "metadata", "name") and dig(crd, "spec", "names", "kind")):
            raise FileError(str(file), None, "a CRD needs metadata.name, spec.names.kind and named spec.versions")
    return crds
