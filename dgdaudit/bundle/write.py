"""What goes into a bundle."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson

from dgdaudit import __version__
from dgdaudit.audit.results import Report, Result
from dgdaudit.bundle.archive import write_archive
from dgdaudit.bundle.layout import FORMAT, FORMAT_VERSION, INDEX, INPUTS, stored_snapshot
from dgdaudit.bundle.local import Machine
from dgdaudit.model.objects import Json, without
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.report.formats import SUFFIXES, render
from dgdaudit.report.json import document
from dgdaudit.report.masking import ReportMasker
from dgdaudit.report.masking.objects import Masker
from dgdaudit.report.view.words import repeat_command

Snapshots = Mapping[tuple[str, str], Sequence[Snapshot]]
"""By `namespace/name` and provider: one for each release, in order."""


def write_bundle(
    path: Path, report: Report, snapshots: Snapshots, logs: Mapping[str, str], *, show_values: bool = False
) -> None:
    """Takes the report unmasked, so that it shares its tokens with the snapshots and the logs."""
    write_archive(path, dict(_Contents(report, snapshots, show_values).files(logs)))


class _Contents:
    def __init__(self, report: Report, snapshots: Snapshots, show_values: bool) -> None:
        self.snapshots, self.show_values = snapshots, show_values
        self.machine = Machine(report.arguments, (result.manifest.file for result in report.results))
        self.names = [f"{number:04}-{_slug(result.manifest.key)}" for number, result in enumerate(report.results, 1)]
        moved = tuple(
            replace(result, manifest=replace(result.manifest, file=f"{INPUTS}/{name}.json", line=None))
            for name, result in zip(self.names, report.results, strict=True)
        )
        self.plain = replace(report, results=moved, arguments=tuple(self.machine.arguments()))
        self.masker = ReportMasker(self.plain)
        self.report = self.machine.out_of(self.plain if show_values else self.masker.masked())

    def files(self, logs: Mapping[str, str]) -> Iterator[tuple[str, bytes]]:
        described = document(self.report)
        takeovers: list[Json] = []
        for name, result, entry in zip(self.names, self.report.results, described["results"], strict=True):
            yield from self._dgd(name, result, takeovers)
            differences = {key: entry[key] for key in ("hashDetails", "upgrades")}
            yield f"differences/{name}.json", _json(differences)
        for number, values in enumerate(self.plain.values, 1):
            yield f"values/{number}.json", _json(values if self.show_values else self.masker.every_value(values))
        for number, (name, log) in enumerate(logs.items(), 1):
            yield f"logs/{number}-{_slug(name)}.log", self._text(log).encode(errors="backslashreplace")
        for suffix in (".json", ".md", ".html"):
            yield f"report{suffix}", render(self.report, SUFFIXES[suffix]).encode()
        yield "revisions.json", _json(described["releases"])
        yield "repeat.sh", f"{repeat_command(self.report)}\n".encode()
        about = {"format": FORMAT, "formatVersion": FORMAT_VERSION, "dgdaudit": __version__}
        yield INDEX, _json(about | {"masked": self.report.masked, "takeovers": takeovers})

    def _dgd(self, name: str, result: Result, takeovers: list[Json]) -> Iterator[tuple[str, bytes]]:
        manifest = result.manifest
        chains = {provider: chain for (key, provider), chain in self.snapshots.items() if key == manifest.key}
        masker = None if self.show_values else self.masker.masker_for([manifest.body])
        yield manifest.file, _json(self._object(manifest.body, masker))
        for position, (release, cell) in enumerate(result.hashes.items(), 1):
            if cell.hashed:
                yield f"hash-inputs/{name}/{position}-{_slug(release)}.json", cell.hashed.encode()
        for provider, chain in chains.items():
            folder = f"snapshots/{name}/{_slug(provider)}"
            files = [f"{folder}/{position}-{_slug(item.release)}.json" for position, item in enumerate(chain, 1)]
            takeovers.append({"dgd": manifest.key, "provider": provider, "snapshots": files})
            for file, snapshot in zip(files, chain, strict=True):
                yield file, _json(stored_snapshot(snapshot, lambda obj: self._object(obj, masker), self._text))

    def _text(self, text: str) -> str:
        return self.machine.text(text if self.show_values else self.masker.fleet.prose(text))

    def _object(self, obj: Json, masker: Masker | None) -> Json:
        if obj.get("kind") == "Secret":  # Even with --show-values: an operator generates keys.
            obj = obj | {key: self.masker.every_value(obj[key]) for key in ("data", "stringData") if key in obj}
        if isinstance(metadata := obj.get("metadata"), dict) and "managedFields" in metadata:
            obj = obj | {"metadata": without(metadata, "managedFields")}
        return masker.object(obj) if masker else obj


def _slug(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9._-]", "-", text)[:80].rstrip(".")


def _json(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
