"""Checks a bundle offline: that its files are the ones summed, and that its verdicts follow from its snapshots."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from pathlib import Path

import orjson

from dgdaudit.audit import rules
from dgdaudit.audit.compare import SNAPSHOT_RULES, compare, total_cost
from dgdaudit.audit.results import Verdict, worst
from dgdaudit.bundle.archive import read_archive, sum_problems
from dgdaudit.bundle.layout import FORMAT, FORMAT_VERSION, INDEX, REPORT, snapshot_from
from dgdaudit.model.errors import FileError
from dgdaudit.model.objects import HASH_ANNOTATIONS, Json, annotations_of
from dgdaudit.model.snapshot import Snapshot

# A refused probe gives fails-already too, and leaves no trace in a snapshot.
_RECOMPUTED = SNAPSHOT_RULES - {rules.FAILS_ALREADY.id}


@dataclass(slots=True)
class Verification:
    files: int
    problems: list[str]
    verdicts: list[tuple[str, Verdict]] = field(default_factory=list)
    """Each takeover, as recomputed."""
    taken_as_recorded: int = 0
    """Findings that rest on what the run saw, such as a refused write, and not on its snapshots."""
    simulated: bool = False


def verify_bundle(path: Path) -> Verification:
    files = read_archive(path)
    verification = Verification(len(files) - 1, sum_problems(files))
    if verification.problems:
        return verification
    try:
        index, report = orjson.loads(files[INDEX]), orjson.loads(files[REPORT])
        if index["format"] != FORMAT or index["formatVersion"] > FORMAT_VERSION:
            found = f"{index['format']} version {index['formatVersion']}"
            raise FileError(str(path), None, f"this is {found}; a later dgdaudit may read it")
        _Replay(files, index, verification).check(report)
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise FileError(str(path), None, f"not a bundle as dgdaudit writes them: {error!r}") from error
    return verification


class _Replay:
    def __init__(self, files: Mapping[str, bytes], index: Json, verification: Verification) -> None:
        self.files, self.verification = files, verification
        self.chains = {(entry["dgd"], entry["provider"]): entry["snapshots"] for entry in index["takeovers"]}

    def check(self, report: Json) -> None:
        self.verification.simulated = report["simulated"]
        problems = self.verification.problems
        for result in report["results"]:
            dgd = f"{result['namespace']}/{result['name']}"
            problems += (f"{dgd}: {problem}" for problem in self._result(dgd, result))
        problems += (
            f"{dgd}: has snapshots under {provider}, but is not in the report" for dgd, provider in self.chains
        )
        overall = worst(Verdict(item["verdict"]) for item in (*report["results"], *report["findings"]))
        if worst([overall, Verdict(report["verdict"])]) != report["verdict"]:
            problems.append(f"the report as a whole says {report['verdict']}, but its findings give {overall}")

    def _result(self, dgd: str, result: Json) -> Iterator[str]:
        hops: dict[str, list[Json]] = {}
        for upgrade in result["upgrades"]:
            if upgrade.get("direct"):  # Predicted, so there are no snapshots of it.
                self.verification.taken_as_recorded += len(upgrade["findings"])
            else:
                hops.setdefault(upgrade["provider"], []).append(upgrade)
        for position, (provider, upgrades) in enumerate(hops.items()):
            chain = [snapshot_from(orjson.loads(self.files[name])) for name in self.chains.pop((dgd, provider), ())]
            for upgrade, pair in zip_longest(upgrades, pairwise(chain)):
                if upgrade is None:
                    yield f"the report leaves out {pair[0].release} to {pair[1].release} under {provider}"
                else:
                    yield from self._upgrade(dgd, upgrade, pair)
            if position == 0:
                yield from _hashes(result["hashes"], chain)
        verdict = worst(Verdict(upgrade["verdict"]) for upgrade in result["upgrades"])
        if verdict != result["verdict"]:
            yield f"the report says {result['verdict']}, but its upgrades give {verdict}"

    def _upgrade(self, dgd: str, upgrade: Json, pair: tuple[Snapshot, Snapshot] | None) -> Iterator[str]:
        hop = f"{upgrade['from']} to {upgrade['to']} under {upgrade['provider']}"
        before, after = pair or (Snapshot("", unsupported="No snapshot."),) * 2
        comparison = compare(before, after)
        found = {finding.rule for finding in comparison.findings}
        recorded = [finding for finding in upgrade["findings"] if finding["rule"] not in _RECOMPUTED | found]
        verdict = worst([*(f.verdict for f in comparison.findings), *(Verdict(f["verdict"]) for f in recorded)])
        self.verification.taken_as_recorded += len(recorded)
        self.verification.verdicts.append((f"{dgd}, {hop}", verdict))
        total = total_cost(comparison, before, (finding["rule"] for finding in recorded))
        cost = (total.pods, total.gpus)
        if verdict != upgrade["verdict"]:
            yield f"{hop}: the report says {upgrade['verdict']}, but the snapshots give {verdict}"
        elif cost != (upgrade["cost"]["pods"], upgrade["cost"]["gpus"]):
            yield f"{hop}: the snapshots restart {cost[0]} pods and {cost[1]} GPUs, which the report does not say"


def _hashes(reported: Mapping[str, str | None], chain: list[Snapshot]) -> Iterator[str]:
    stored: dict[str, set[str | None]] = {}
    for snapshot in chain:
        annotations = annotations_of(snapshot.dgd) if snapshot.dgd else {}
        stored.setdefault(snapshot.release, {None}).update(map(annotations.get, HASH_ANNOTATIONS.values()))
    for release, hashes in stored.items():
        if reported.get(release) not in hashes:
            yield f"the snapshot under {release} does not hold the reported hash {reported[release]}"
