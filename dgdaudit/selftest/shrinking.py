"""From a generated DGD on which the engines disagree to a small one on which they disagree in the same way."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from dgdaudit.forecast.shrink import shrink_in_batches
from dgdaudit.model.objects import Json
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.wire import encode
from dgdaudit.selftest.trial import Bench, Trial


def shrunk(trial: Trial, bench: Bench, seconds: float, clock: Callable[[], float] = time.monotonic) -> Trial:
    """The smallest that the real operators confirmed. No batch is begun after `seconds`."""
    deadline = clock() + seconds
    search = _Search(trial.up_to_disagreement(), bench, lambda: clock() < deadline)
    shrink_in_batches(trial.case.dgd, search.which)
    return min(search.confirmed, key=lambda each: len(encode(each.case.dgd["spec"])), default=search.original)


@dataclass
class _Search:
    original: Trial
    bench: Bench
    in_time: Callable[[], bool]
    confirmed: list[Trial] = field(default_factory=list)
    answers: dict[bytes, bool] = field(default_factory=dict)

    def which(self, candidates: list[Json]) -> list[bool]:
        unasked = {key: dgd for dgd in candidates if (key := encode(dgd)) not in self.answers}
        hopeful = {key: dgd for key, dgd in unasked.items() if self.in_time() and self._predicted_alike(dgd)}
        cases = [replace(self.original.case, dgd=_moved(dgd, index)) for index, dgd in enumerate(hopeful.values())]
        for key, trial in zip(hopeful, self.bench(self.original.setup, cases) if cases else [], strict=True):
            self.answers[key] = trial.kind == self.original.kind and _ends(trial.real) == _ends(self.original.real)
            if self.answers[key]:
                self.confirmed.append(trial)
        return [self.answers.get(encode(dgd), False) for dgd in candidates]

    def _predicted_alike(self, dgd: Json) -> bool:
        """Most removals make a DGD invalid, and the rules tell so at no cost."""
        predicted = self.original.setup.predict(replace(self.original.case, dgd=dgd))
        return _ends(predicted) == _ends(self.original.predicted)


def _ends(snapshots: Sequence[Snapshot]) -> list[tuple[bool, ...]]:
    return [(bool(each.refused), bool(each.failed), bool(each.unsupported)) for each in snapshots]


def _moved(dgd: Json, index: int) -> Json:
    """To a namespace of its own, with a name of the same length: limits on names count it."""
    length = len(dgd["metadata"]["namespace"])
    return {**dgd, "metadata": {**dgd["metadata"], "namespace": f"n{index:0{length - 1}}"}}
