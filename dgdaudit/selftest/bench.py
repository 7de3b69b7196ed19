"""The real operators, on a control plane of their own for each batch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from dgdaudit.live.control_plane import ControlPlane, control_plane
from dgdaudit.live.driver import Progress, hand_over
from dgdaudit.live.dynamo import dynamo_subject
from dgdaudit.live.subject import Operator
from dgdaudit.model.objects import is_rolling, key_of
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.selftest.conditions import Case
from dgdaudit.selftest.trial import Setup, Trial


@dataclass(frozen=True, slots=True)
class RealBench:
    operators: Callable[[Setup], Sequence[Operator[ControlPlane]]]
    offline: bool
    timeout: float | None
    progress: Progress

    def __call__(self, setup: Setup, cases: Sequence[Case]) -> list[Trial]:
        secrets = [
            replace(secret, namespace=case.dgd["metadata"]["namespace"])
            for case in cases
            for secret in case.pull_secrets
        ]
        hops = hand_over(
            dynamo_subject(self.operators(setup), secrets),
            # Only what the operator writes is compared, so ReplicaSets and Pods would be wasted work.
            control_plane(offline=self.offline, controllers=False),
            [case.dgd for case in cases],
            timeout=self.timeout,
            probes=False,
            progress=self.progress,
        )
        return [Trial(setup, case, [_finished(hop.snapshots[key_of(case.dgd)]) for hop in hops]) for case in cases]


def _finished(real: Snapshot) -> Snapshot:
    """The rules tell how a rollout ends, so one that has stalled is nothing to compare them with."""
    if real.dgd and not real.failed and is_rolling(real.dgd):
        return Snapshot(real.release, unsupported=f"operator {real.release} did not end its rolling update")
    return real
