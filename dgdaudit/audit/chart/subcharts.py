"""Dependencies that come, go or could not be rendered."""

import re
from collections.abc import Iterator

from dgdaudit.audit.chart import rules
from dgdaudit.audit.chart.sides import ChartSide, Dgds, Subchart, some
from dgdaudit.audit.diff import differences
from dgdaudit.audit.results import ABSENT, Finding, Verdict
from dgdaudit.model.names import SUBCHART
from dgdaudit.model.objects import Json, dig, reference_to

ADDRESSES = {"nats": "natsAddress", "etcd": "etcdAddress"}
# Pods are made or scheduled by these, and Grove's webhooks guard every PodCliqueSet.
RUN_PODS = ("grove", "kai-scheduler")
OFF = Subchart("", enabled=False)


def subchart_findings(old: ChartSide, new: ChartSide, dgds: Dgds) -> Iterator[Finding]:
    names = old.subcharts.keys() | new.subcharts.keys()
    for name in sorted(names):
        before, after = old.subcharts.get(name, OFF), new.subcharts.get(name, OFF)
        if before.enabled and not after.enabled:
            yield _removed(name, old, after, dgds)
        elif after.enabled and (before.unrendered is not None or after.unrendered is not None):
            yield _unrendered(name, before, after, names)
        elif after.enabled and name != SUBCHART and (not before.enabled or before.version != after.version):
            was = before.version if before.enabled else ABSENT
            message = f"The dependency {name} {'changes version' if before.enabled else 'is now installed'}."
            yield rules.DEPENDENCY_CHANGED.finding(message, object=f"Chart/{name}", old=was, new=after.version)


def _removed(name: str, old: ChartSide, after: Subchart, dgds: Dgds) -> Finding:
    objects = some(map(reference_to, old.subcharts[name].objects))
    message = f"The dependency {name} is no longer installed, so Helm deletes {objects or 'its objects'}."
    host = re.compile(rf"(?<![\w-]){re.escape(f'{old.release}-{name}')}(-headless)?(?![\w-])")
    address = dig(old.config, "infrastructure", ADDRESSES[name]) if name in ADDRESSES else None
    affected = dgds.mentioning(lambda text: bool(host.search(text)))
    if name == SUBCHART:
        verdict, affected, use = Verdict.BREAKS, dgds.everyone, "Nothing reconciles DGDs any more."
    elif address and not host.search(str(address)) and not affected:
        verdict, use = Verdict.WARNS, "The operator points pods at another server."
    elif address and not host.search(str(address)):
        verdict, use = Verdict.ROLLS, "Some of the given DGDs name it."
    elif address or name in RUN_PODS or name in ADDRESSES:
        verdict, affected, use = Verdict.ROLLS, dgds.everyone, "Running DGDs use it."
    elif affected:
        verdict, use = Verdict.ROLLS, "Some of the given DGDs name it."
    else:
        verdict, use = Verdict.UNKNOWN, "dgdaudit cannot tell whether running DGDs use it."
    switch = (after.condition or "").partition(",")[0].strip()
    remedy = f"Keep it with --set {switch}=true." if switch else "Install it on its own before the upgrade."
    return rules.DEPENDENCY_REMOVED.finding(
        f"{message} {use}",
        verdict=verdict,
        object=f"Chart/{name}",
        path=switch or None,
        old=True if switch else ABSENT,
        new=False if switch else ABSENT,
        remedy=remedy,
        affected=affected,
    )


def _unrendered(name: str, before: Subchart, after: Subchart, names: set[str]) -> Finding:
    same = before.enabled and before.version == after.version and _given(before, names) == _given(after, names)
    if same and name != "grove":
        verdict, unchecked = Verdict.SAFE, "Its version and values stay the same"
    elif same:
        verdict, unchecked = Verdict.UNKNOWN, "The availability of its webhooks was not checked"
    elif before.version == after.version and before.unrendered is not None and after.unrendered is not None:
        paths = [change.path for change in differences(_given(before, names), _given(after, names))]
        verdict, unchecked = Verdict.UNKNOWN, f"Its values change ({some(paths)}), and what that does was not checked"
        if name == "nats" and all(path.startswith("podTemplate.") for path in paths):
            verdict, unchecked = (
                Verdict.WARNS,
                f"Only its pod template's values change ({some(paths)}), so NATS restarts",
            )
    else:
        verdict, unchecked = Verdict.UNKNOWN, "Its objects, CRDs and webhooks were not checked"
    return rules.DEPENDENCY_NOT_RENDERED.finding(
        f"The dependency {name} is enabled, but is not under charts/ on both sides. {unchecked}.",
        verdict=verdict,
        object=f"Chart/{name}",
        old=before.version if before.enabled else ABSENT,
        new=after.version,
        remedy=None
        if verdict is Verdict.SAFE
        else "Run `helm dependency update` on the chart, or audit a published one.",
    )


def _given(subchart: Subchart, names: set[str]) -> Json | None:
    """Its values, without the global switches that only turn dependencies on and off."""
    if subchart.unrendered is None:
        return None
    shared = subchart.unrendered.get("global") or {}
    switches = {
        key for key, value in shared.items() if isinstance(value, dict) and value.keys() <= {"install", "enabled"}
    }
    return subchart.unrendered | {"global": {key: shared[key] for key in shared.keys() - switches - names}}
