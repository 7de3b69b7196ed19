"""Waits until an operator has provably dealt with every resource, and has nothing more to do."""

import re
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from dgdaudit.live.capture import Stored, capture
from dgdaudit.live.kube import ApiError
from dgdaudit.live.ledger import Ledger
from dgdaudit.live.logs import tail
from dgdaudit.live.processes import wait_until
from dgdaudit.live.reconciles import Reconcile
from dgdaudit.live.subject import Cluster, Operator, OperatorFault, Subject
from dgdaudit.model.objects import key_of
from dgdaudit.model.snapshot import Snapshot

STALL_SECONDS = 15.0
_UNREACHABLE = r"failed calling webhook|conversion webhook for .* failed|connection refused|context deadline exceeded"


@dataclass(frozen=True, slots=True)
class Settled:
    snapshots: dict[str, Snapshot]
    stored: dict[str, Stored]
    notes: tuple[str, ...]


class Settling:
    def __init__(
        self,
        subject: Subject[Any],
        operator: Operator[Any],
        cluster: Cluster,
        keys: Collection[str],
        restored: Collection[str] = (),
    ) -> None:
        self._subject, self._operator, self._cluster, self._keys = subject, operator, cluster, frozenset(keys)
        self._ledger = Ledger(subject.passed_over)
        self._stored: dict[str, Stored] = {}
        self._moving, self._restored = set(keys), restored

    def run(self, timeout: float, progress: Callable[[int], None]) -> Settled:
        deadline = time.monotonic() + timeout
        last_change = time.monotonic()

        def all_proved() -> bool:
            self._listen()
            proved = sum(None not in self._proofs(key) for key in self._keys)
            progress(proved)
            return proved == len(self._keys) and self._ledger.is_drained(0.03)

        while wait_until(all_proved, deadline - time.monotonic()) and time.monotonic() < deadline:
            if self._look(deadline):
                last_change = time.monotonic()
            stalled = time.monotonic() - last_change > STALL_SECONDS
            at_rest = (
                not self._moving
                and all_proved()
                and not any(self._is_untouched(key) and not self._failure(key) for key in self._stored)
            )
            if at_rest and (stalled or not self._rolling_out()):
                return self._result(timeout)
        # Out of time. Those that are proved, and that two captures agree on, still get their verdict.
        for _ in range(2):
            self._look(deadline)
        return self._result(timeout)

    def _listen(self) -> None:
        self._ledger.record(self._operator.reconciles())

    def _look(self, deadline: float) -> bool:
        """Captures, and gives the operator time to act on what was captured. Tells whether anything had changed."""
        began, entries, before = time.monotonic(), self._ledger.entries, self._stored
        try:
            self._stored = capture(self._cluster, self._subject.group, self._subject.kind, self._keys)
        except ApiError as error:
            self._listen()
            if began > deadline or error.status < 500:
                raise OperatorFault(f"its objects cannot be read: {error}") from None
            time.sleep(0.2)
            return True
        changed = {key for key, now in self._stored.items() if key not in before or not now.looks_like(before[key])}
        self._listen()
        self._ledger.mark()
        # The slower the capture, the longer the operator's own watches may lag.
        quiet = self._subject.quiet + min(time.monotonic() - began, 2)

        def drained() -> bool:
            self._listen()
            return self._ledger.is_drained(quiet) and (
                self._ledger.entries > entries or time.monotonic() > began + quiet
            )

        was_drained = wait_until(drained, max(deadline - time.monotonic(), 2 * quiet))
        if self._ledger.entries == entries and was_drained:
            self._moving = set()
        else:
            # It worked during or after the capture, so that only a second capture that agrees can be trusted.
            self._moving = changed if was_drained else set(self._keys)
        return bool(changed)

    def _proofs(self, key: str) -> list[Reconcile | None]:
        return [self._ledger.proof(kind, name) for kind, name in self._reconciled_for(key)]

    def _reconciled_for(self, key: str) -> list[tuple[str, str]]:
        owned = self._stored[key].objects if key in self._stored else ()
        further = [(obj["kind"], key_of(obj)) for obj in owned if obj["kind"] in self._subject.reconciled_kinds]
        return [(self._subject.kind, key), *further]

    def _is_untouched(self, key: str) -> bool:
        """A restored object sets off a reconcile of its owner, which succeeds if the owner is not found yet."""
        resource = self._stored[key].resource
        return key in self._restored and not resource["metadata"].get("finalizers") and not resource.get("status")

    def _rolling_out(self) -> list[str]:
        return [
            key
            for key, stored in self._stored.items()
            if self._cluster.follows_rollouts
            and (stored.unavailable or (self._subject.rolling(stored.resource) and not self._failure(key)))
        ]

    def _failure(self, key: str) -> str | None:
        errors = [proof.error for proof in self._proofs(key) if proof and proof.error]
        return errors[0] if errors else self._subject.failure(self._stored[key].resource)

    def _result(self, timeout: float) -> Settled:
        notes = [self._subject.passed_over[pattern] for pattern in sorted(self._ledger.passed_over)]
        notes += {note for stored in self._stored.values() for note in self._subject.remarks(stored.resource)}
        if unfinished := self._rolling_out():
            notes.append(f"Under {self._operator.name}, the rollout of {', '.join(sorted(unfinished))} did not end.")
        log = tail(self._operator.log())
        return Settled({key: self._snapshot(key, timeout, log) for key in self._keys}, self._stored, tuple(notes))

    def _snapshot(self, key: str, timeout: float, log: str) -> Snapshot:
        release = self._operator.name

        def unknown(why: str) -> Snapshot:
            return Snapshot(release, unsupported=f"operator {release} {why}" + f"\nIts log ends:\n{log}" * bool(log))

        if key not in self._stored:
            return unknown("left no such resource")
        for kind, name in self._reconciled_for(key):
            if not (proof := self._ledger.proof(kind, name)):
                latest = self._ledger.latest(kind, name)
                error = f" (last error: {latest.error})" if latest and latest.error else ""
                return unknown(f"gave no proof of reconciling the {kind} within {timeout:g} s{error}; raise --timeout")
            if proof.unsupported:
                return Snapshot(release, unsupported=proof.unsupported)
        failure = self._failure(key)
        if not failure and self._is_untouched(key):
            return unknown(f"had not taken it up after {timeout:g} s; raise --timeout")
        if failure and any(re.search(pattern, failure) for pattern in (_UNREACHABLE, *self._subject.inconclusive)):
            return unknown(f"could not do its work here: {failure}")
        if key in self._moving:
            return unknown(f"had not come to rest after {timeout:g} s; raise --timeout")
        return Snapshot(release, self._stored[key].resource, self._stored[key].objects, failed=failure)
