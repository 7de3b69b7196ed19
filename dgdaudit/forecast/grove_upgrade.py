"""What the Grove that comes with a release does to running pods, though no PodCliqueSet changes.

Grove hashes a dump of Kubernetes' Go type for a pod, unset fields included, and replaces pods whose hash is not the
current one. So a Grove built with a Kubernetes whose pods have another field replaces them all:
https://github.com/ai-dynamo/grove/issues/709
"""

from dgdaudit.audit import rules
from dgdaudit.audit.results import Difference, Finding
from dgdaudit.catalog.releases import catalog
from dgdaudit.forecast.attribution import blamed
from dgdaudit.model.objects import Json, reference_to
from dgdaudit.model.release import Release
from dgdaudit.model.snapshot import Snapshot
from dgdaudit.rules.settings.chart import installs

_NEW_POD_TYPES = ("grove-built-with-kubernetes-1-35",)


def grove_restarts(before: Snapshot, old: Release, new: Release, values: Json) -> list[Finding]:
    # A reference build stands for its recordings, in which no Grove ran.
    if old.reference or new.reference:
        return []
    rule = rules.GROVE_UPGRADED if installs(values, "grove") else rules.GROVE_UPGRADE_NEEDED
    versions = Difference("grove", old.grove, new.grove)
    return [
        blamed(rule.finding(None, versions, object=reference_to(obj)), catalog().changes[change])
        for change in _NEW_POD_TYPES
        for obj in before.objects
        if obj["kind"] == "PodCliqueSet" and old.has(change) != new.has(change)
    ]
