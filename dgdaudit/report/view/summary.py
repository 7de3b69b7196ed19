"""The first lines of every report: the verdict, and what it costs."""

from collections import Counter
from dataclasses import dataclass
from typing import Final

from dgdaudit.audit.results import Report, Restart, Result, Verdict, worst
from dgdaudit.model.words import count

SIMULATED: Final = "Simulated: dgdaudit's rules stood in for a real operator."
MEANING: Final = {
    Verdict.BREAKS: "an update is refused, reconciling fails or a selector stops matching",
    Verdict.ROLLS: "pods are replaced",
    Verdict.UNKNOWN: "could not be checked",
    Verdict.WARNS: "running pods stay, but something needs attention",
    Verdict.SAFE: "running pods stay",
}


@dataclass(frozen=True, slots=True, order=True)
class Restarts:
    """Ordered by what hurts most."""

    gpus: int = 0
    pods: int = 0
    components: int = 0
    dgds: int = 0

    def __add__(self, other: "Restarts") -> "Restarts":
        return Restarts(
            self.gpus + other.gpus, self.pods + other.pods, self.components + other.components, self.dgds + other.dgds
        )

    def __str__(self) -> str:
        return f"{count(self.gpus, 'GPU')}, {count(self.pods, 'pod')}, {count(self.components, 'component')}"


def restarts_by_provider(result: Result) -> dict[str, Restarts]:
    """A component counts once, however many hops roll it."""
    rolled: dict[str, dict[str, Restart]] = {}
    for upgrade in result.upgrades:
        components = rolled.setdefault(upgrade.provider, {})
        for restart in upgrade.cost.restarts:
            if restart.component not in components or restart.pods > components[restart.component].pods:
                components[restart.component] = restart
    return {
        provider: Restarts(
            sum(restart.gpus for restart in components.values()),
            sum(restart.pods for restart in components.values()),
            len(components),
            1 if components else 0,
        )
        for provider, components in rolled.items()
    }


@dataclass(frozen=True, slots=True)
class Summary:
    verdict: Verdict
    counts: dict[Verdict, int]
    """DGDs by verdict, worst first."""
    restarts: Restarts
    by_provider: dict[str, Restarts]
    """Where the provider is not known: what restarts if it is this one. Only one of them applies."""
    waived: int
    title: str
    notices: tuple[str, ...]
    lines: tuple[str, ...]


def summarize(report: Report) -> Summary:
    verdicts = Counter(result.verdict for result in report.results)
    unchecked = [Verdict.UNKNOWN] if report.skipped or report.unreadable else []
    verdict = worst([*verdicts, *(finding.verdict for finding in report.findings), *unchecked])
    counts = {verdict: verdicts[verdict] for verdict in Verdict}

    settled, alternatives = Restarts(), dict[str, Restarts]()
    for result in report.results:
        costs = restarts_by_provider(result)
        if len(costs) == 1:
            settled += next(iter(costs.values()))
        else:
            for provider, cost in costs.items():
                alternatives[provider] = alternatives.get(provider, Restarts()) + cost
    by_provider = {provider: settled + cost for provider, cost in alternatives.items()}
    restarts = max(by_provider.values(), default=settled)
    waived = sum(finding.waived is not None for finding in report.all_findings())

    lines = [_tally(report, counts)] if report.results else []
    if len(set(by_provider.values())) > 1:
        lines += [_restarting(f"Restarts under {provider}", cost) for provider, cost in by_provider.items()]
    elif restarts.dgds:
        lines.append(_restarting("Restarts", restarts))
    lines += _beside_the_dgds(report, waived)
    names = [column.name for column in report.releases]
    title = f"Dynamo operator {' to '.join(dict.fromkeys(names[:1] + names[-1:]))}"
    notices = (*([SIMULATED] if report.simulated else []), *report.notices)
    return Summary(verdict, counts, restarts, by_provider, waived, title, notices, tuple(lines))


def _tally(report: Report, counts: dict[Verdict, int]) -> str:
    tally = ", ".join(f"{number:,} {verdict}" for verdict, number in counts.items() if number)
    return f"{count(len(report.results), 'DGD')}: {tally}."


def _restarting(label: str, cost: Restarts) -> str:
    return f"{label}: {cost} in {count(cost.dgds, 'DGD')}." if cost.dgds else f"{label}: none."


def _beside_the_dgds(report: Report, waived: int) -> list[str]:
    general = Counter[Verdict](finding.verdict for finding in report.findings if finding.verdict is not Verdict.SAFE)
    tally = ", ".join(f"{general[verdict]:,} {verdict}" for verdict in Verdict if general[verdict])
    lines = [
        tally and f"Findings about the upgrade as a whole: {tally}.",
        report.unreadable and f"{count(len({error.file for error in report.unreadable}), 'file')} could not be read.",
        report.skipped and f"{count(len(report.skipped), 'resource')} could not be checked.",
        waived and f"{count(waived, 'finding')} waived: counted here, but not in the exit code.",
    ]
    return [line for line in lines if isinstance(line, str) and line]
