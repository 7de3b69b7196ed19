"""A chart made ready for Helm with no network, whatever it came from.

A checkout lacks its remote dependencies. Each gets an empty stand-in, so that Helm itself still decides from
conditions, tags and aliases which are enabled.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import orjson
import yaml

from dgdaudit.catalog.cache import cached_folder, sha256
from dgdaudit.live.archives import TooLarge
from dgdaudit.live.chart_sources import MAX_CHART, locate, shown, unpacked
from dgdaudit.model.errors import FileError, UserError
from dgdaudit.model.names import SUBCHART
from dgdaudit.model.objects import Json

STAND_IN_MARK = "# dgdaudit stand-in, given: "
STAND_IN_TEMPLATE = STAND_IN_MARK + "{{ toJson .Values | b64enc }}\n"
CHECKOUT_CRDS = "../../../operator/config/crd/bases"
MAX_DEPTH = 8

Files = dict[str, bytes]


@dataclass(frozen=True, slots=True)
class Dependency:
    name: str
    """Its alias, if it has one: the key of its values."""
    chart: str
    version: str
    condition: str | None
    present: bool
    """False where an empty stand-in took its place."""


@dataclass(frozen=True, slots=True)
class Chart:
    source: str
    folder: Path
    digest: str
    name: str
    version: str
    app_version: str
    """The operator's."""
    dependencies: tuple[Dependency, ...]
    crd_folder: Path | None
    """The checkout's, else the chart's own. From 1.4 on a published chart has none: they are in the image."""
    packaged: bool


def load_chart(source: str, *, offline: bool = False) -> Chart:
    origin, packaged = locate(source, offline)
    try:
        files, dependencies = _assemble(origin, 0)
    except OSError as error:
        raise UserError(f"cannot read the chart {source}: {error}") from error
    digest = sha256(*(part for name in sorted(files) for part in (name, sha256(files[name]))))
    folder = cached_folder("charts", digest, lambda into: _write(files, into))
    facts = _metadata(origin)
    operator = folder / "charts" / SUBCHART
    operator = operator if operator.is_dir() else folder
    crd_folders = [*([] if packaged else [(origin / CHECKOUT_CRDS).resolve()]), operator / "crds", folder / "crds"]
    return Chart(
        source=shown(source),
        folder=folder,
        digest=digest,
        name=facts["name"],
        version=facts["version"],
        app_version=_metadata(operator).get("appVersion") or facts["version"],
        dependencies=dependencies,
        crd_folder=next((crds for crds in crd_folders if crds.is_dir() and any(crds.iterdir())), None),
        packaged=packaged,
    )


def _metadata(chart: Path, loader: type[yaml.CBaseLoader | yaml.CSafeLoader] = yaml.CBaseLoader) -> Json:
    """Every scalar as text by default, so that version 1.10 is not 1.1."""
    file = chart / "Chart.yaml"
    try:
        facts = yaml.load(file.read_bytes(), loader)
    except yaml.YAMLError as error:
        raise FileError(str(file), None, " ".join(str(error).split())) from error
    if not isinstance(facts, dict) or not facts.get("name") or not facts.get("version"):
        raise FileError(str(file), None, "a chart needs a name and a version")
    entries = facts["dependencies"] = facts["dependencies"] if isinstance(facts.get("dependencies"), list) else []
    for entry in [facts, *entries]:
        name = entry.get("name") if isinstance(entry, dict) else None
        if not isinstance(name, str) or name in ("", ".", "..") or "/" in name:
            raise FileError(str(file), None, "the chart and each dependency need a plain name")
        if any(isinstance(entry.get(key), dict | list) for key in ("version", "appVersion", "repository", "alias")):
            raise FileError(str(file), None, f"the version, repository and alias of {name} must be text")
    return facts


def _assemble(chart: Path, depth: int) -> tuple[Files, tuple[Dependency, ...]]:
    """The chart's files with every dependency as a folder under charts/, as `helm dependency build` would leave it."""
    if depth > MAX_DEPTH:
        raise UserError(f"{chart}: dependencies nest deeper than the limit of {MAX_DEPTH}; does it depend on itself?")
    files = _read(chart)
    vendored = _vendored(chart)
    declared = _metadata(chart)["dependencies"]
    subcharts = {name: versions[max(versions)] for name, versions in vendored.items()}
    dependencies = []
    for entry in declared:
        name, version = entry["name"], entry.get("version", "")
        found = _find(entry, chart, vendored.get(name, {}))
        if found:
            subcharts[name] = found
            version = _metadata(found)["version"]
        else:
            subcharts.pop(name, None)
            files[f"charts/{name}/Chart.yaml"] = orjson.dumps({"apiVersion": "v2", "name": name, "version": "0.0.0"})
            files[f"charts/{name}/templates/stand-in.yaml"] = STAND_IN_TEMPLATE.encode()
        dependencies.append(Dependency(entry.get("alias") or name, name, version, entry.get("condition"), bool(found)))
    for name, subchart in subcharts.items():
        files |= {f"charts/{name}/{path}": content for path, content in _assemble(subchart, depth + 1)[0].items()}
    if declared:
        # Helm ignores the condition and alias of a dependency whose version does not match what it finds.
        facts = _metadata(chart, yaml.CSafeLoader) | {
            key: value for key, value in _metadata(chart).items() if key in ("version", "appVersion")
        }
        for entry, dependency in zip(facts["dependencies"], dependencies, strict=True):
            entry["version"] = dependency.version if dependency.present else "0.0.0"
        files["Chart.yaml"] = yaml.dump(facts, Dumper=yaml.CSafeDumper).encode()
    return files, tuple(dependencies)


def _find(entry: Json, chart: Path, vendored: dict[str, Path]) -> Path | None:
    """A local dependency's folder wins over its package under charts/, which is only as new as the last update."""
    repository, version = entry.get("repository", ""), entry.get("version", "").removeprefix("v")
    if repository.startswith("file://"):
        local: Path = chart / repository.removeprefix("file://")
        if (local / "Chart.yaml").is_file():
            return local
        if not vendored:
            raise UserError(f"{chart}: the dependency {entry['name']} is neither at {repository} nor under charts/")
    elif version[:1].isdigit() and not set(version) & set("xX* |,"):
        return vendored.get(version)
    return vendored.get(version) or (vendored[max(vendored)] if vendored else None)


def _vendored(chart: Path) -> dict[str, dict[str, Path]]:
    """What lies under charts/, by name and version."""
    found: dict[str, dict[str, Path]] = {}
    for path in sorted(chart.glob("charts/[!_.]*")):
        folder = unpacked(path, str(path)) if path.suffix == ".tgz" and path.is_file() else path
        if (folder / "Chart.yaml").is_file():
            facts = _metadata(folder)
            found.setdefault(facts["name"], {})[facts["version"].removeprefix("v")] = folder
    return found


def _read(chart: Path) -> Files:
    files, total = {}, 0
    for path in _walk(chart, (chart.resolve(),), skipped=("charts", ".git", "Chart.lock")):
        total += path.stat().st_size
        if total > MAX_CHART:
            raise TooLarge(f"the chart {chart}", MAX_CHART)
        files[path.relative_to(chart).as_posix()] = path.read_bytes()
    return files


def _walk(folder: Path, ancestors: tuple[Path, ...], skipped: tuple[str, ...] = ()) -> Iterator[Path]:
    """Follows links, as Helm does, but not in circles."""
    for path in folder.iterdir():
        if path.name in skipped:
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in ancestors:
            yield from _walk(path, (*ancestors, path.resolve()))


def _write(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
