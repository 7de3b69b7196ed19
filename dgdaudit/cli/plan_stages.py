"""The hops of a runbook: their commands, their charts, and the way back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from dgdaudit.audit.results import Finding, Verdict
from dgdaudit.audit.runbook import Stage
from dgdaudit.cli.config import Config
from dgdaudit.forecast.rollback import Rollback
from dgdaudit.forecast.scenario import Scenario
from dgdaudit.live.chart_sources import PUBLISHED
from dgdaudit.manifests.values import with_placeholders
from dgdaudit.model.inputs import Manifest, Provider
from dgdaudit.model.release import Release
from dgdaudit.rules.settings.chart import installs


@dataclass(frozen=True, slots=True)
class Planner:
    scenario: Scenario
    config: Config
    masked: Callable[[str], str]
    show_values: bool

    def stage(
        self,
        old: Release,
        new: Release,
        back: Rollback,
        extra_values: Sequence[str],
        chart_findings: tuple[Finding, ...] | None,
    ) -> Stage:
        sides = self.scenario.sides
        uses_grove = not sides.provider_known or sides.new.provider is Provider.GROVE
        files = [*map(str, (*self.config.values, *self.config.to_values)), *extra_values]
        command = (
            *("helm", "upgrade", sides.new.helm_release, PUBLISHED.format(version=new.version)),
            *("--namespace", sides.new.helm_namespace, "--wait"),
            # What was installed keeps its values, and gets the new chart's defaults, as the audit assumes.
            "--reset-values" if self.config.from_values else "--reset-then-reuse-values",
            *_each("--values", files),
            *_each("--set", self._assignments()),
        )
        return Stage(
            old.name,
            new.name,
            (old.grove, new.grove) if uses_grove else None,
            installs(sides.new.values, "grove"),
            command,
            chart_findings,
            self._reasons(back, Verdict.BREAKS),
            self._reasons(back, Verdict.UNKNOWN),
            len({dgd for dgd, _ in back.having(Verdict.ROLLS)}),
        )

    def chart_findings(
        self, old: Release, new: Release, manifests: Sequence[Manifest], offline: bool
    ) -> tuple[Finding, ...]:
        from dgdaudit.chart.report import chart_findings

        sides = self.scenario.sides
        before = sides.old if old is self.scenario.releases[0] else sides.new
        found = chart_findings(old.version, new.version, before.values, sides.new.values, manifests, offline)
        return tuple(replace(finding, message=self.masked(finding.message)) for finding in found)

    def audit_options(self, direct: bool) -> Iterator[str]:
        """The options that make another command audit the same upgrade."""
        config = self.config
        single = {"--from": config.old, "--to": config.new, "--origin": config.origin}
        for option, value in (single | {"--namespace": config.namespace, "--provider": config.provider}).items():
            yield from _each(option, [value] if value else [])
        yield from ["--direct"] * direct
        yield from _each("--values", config.values)
        yield from _each("--from-values", config.from_values)
        yield from _each("--to-values", config.to_values)
        yield from _each("--set", self._assignments())
        yield from _each("--pull-secret", config.pull_secrets)

    def _assignments(self) -> list[str]:
        return [it if self.show_values else with_placeholders(it, "<your value>") for it in self.config.assignments]

    def _reasons(self, back: Rollback, verdict: Verdict) -> tuple[str, ...]:
        said = (f"{dgd}: {finding.message}" if dgd else finding.message for dgd, finding in back.having(verdict))
        return tuple(map(self.masked, dict.fromkeys(said)))


def _each(option: str, values: Sequence[object]) -> Iterator[str]:
    for value in values:
        yield from (option, str(value))
