"""All that can be done for a fleet before an upgrade, and what is left afterwards."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dgdaudit.audit.results import Result, Verdict
from dgdaudit.forecast.fleet import results, spread
from dgdaudit.forecast.forecaster import Forecaster
from dgdaudit.forecast.scenario import Scenario
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Manifest
from dgdaudit.remedies.helm_values import ValuesRemedy, propose_values
from dgdaudit.remedies.overrides import FIELD, Override, propose_override
from dgdaudit.rules.versions import image_version


@dataclass(frozen=True, slots=True)
class Advice:
    before: Result
    with_values: Result
    override: Override | None
    version_given: bool
    """If not, the override was replayed with a stand-in only to learn whether to ask for one."""

    @property
    def edit(self) -> Override | None:
        """What may be written to the manifest now."""
        return self.override if self.override and self.version_given and not self.override.refusal else None

    @property
    def after(self) -> Result:
        return self.edit.after if self.edit else self.with_values

    def sentences(self) -> Iterator[str]:
        if self.with_values.verdict != self.before.verdict:
            yield f"With the Helm values: {self.before.verdict} -> {self.with_values.verdict}."
        yield from self.about_override()
        override = self.override
        remaining = (override.after if override else self.after).upgrades
        findings = [it for up in remaining for it in up.findings if it.verdict in (Verdict.BREAKS, Verdict.ROLLS)]
        if findings and not (override and override.refusal):
            causes = {change.name for it in findings for change in it.changes} or {it.rule for it in findings}
            yield f"No edit that dgdaudit has replayed avoids {', '.join(sorted(causes))}; see `dgdaudit explain`."

    def about_override(self) -> Iterator[str]:
        if not (override := self.override):
            return
        components, old = ", ".join(override.components), self.before.upgrades[0].old
        if override.refusal:
            yield (
                f"{components} may need {FIELD}, which {old} does not take. Upgrade to {override.accepted_from} first,"
                f" then run `dgdaudit fix` with --from {override.accepted_from}."
            )
        elif not self.version_given:
            yield (
                f"{FIELD} on {components} may help. Give the Dynamo version inside those images with"
                " --runtime-version; it is never guessed."
            )
        else:
            verdicts = f"{self.with_values.verdict} -> {override.after.verdict}"
            yield f"Set {FIELD} to {override.version} on {components}: {verdicts}."
            if override.rolls_now:
                yield f"The edit itself replaces pods under {old} ({', '.join(override.rolls_now)})."


@dataclass(frozen=True, slots=True)
class Proposal:
    values: ValuesRemedy
    advice: tuple[Advice, ...]


def propose(manifests: Sequence[Manifest], scenario: Scenario, runtime_version: str | None) -> Proposal:
    version = _checked(runtime_version) if runtime_version is not None else scenario.releases[0].version
    before = results(Forecaster(scenario), manifests)
    values = propose_values(scenario, before)
    forecaster = Forecaster(values.scenario)
    overrides = spread(lambda it: propose_override(it, forecaster, version), values.results, "DGDs tried with edits")
    advice = (
        Advice(first, remedied, override, runtime_version is not None)
        for override, first, remedied in zip(overrides, before, values.results, strict=True)
    )
    return Proposal(values, tuple(advice))


def _checked(version: str) -> str:
    numbers = image_version(f"image:{version}")
    if not numbers:
        raise UserError(f"--runtime-version takes a Dynamo version in full, such as 1.4.0, not {version!r}")
    return ".".join(map(str, numbers))
