"""Reports built by hand, so that the formats are tested apart from the audit."""

from dataclasses import replace

from dgdaudit.audit.results import (
    Column,
    Cost,
    Difference,
    Finding,
    HashCell,
    Outage,
    Report,
    Restart,
    Result,
    Upgrade,
    Verdict,
    Witness,
    Workload,
)
from dgdaudit.model.errors import FileError
from dgdaudit.model.inputs import Manifest, Skipped
from dgdaudit.model.release import Change

HEALTH = Change("health-check-on", "1.5.0", "Workers get a health check.", "Workers.", "source", 11083, "Turn it off.")
RUNTIME = Change("hash-runtime-version", "1.5.0", "The runtime version enters the hash.", "Workers.", "recording", 12)
COLUMNS = (Column("1.4.0", "close", "a" * 40), Column("1.5.0", "close"))
POD = {"grove": "spec.template.cliques[decode].spec.podSpec", "lws": "spec.template.spec"}


def dgd(name="llama", namespace="prod", annotations=None, **container):
    template = {"metadata": {"annotations": annotations or {}}, "spec": {"containers": [{"name": "main", **container}]}}
    return {
        "apiVersion": "nvidia.com/v1beta1",
        "kind": "DynamoGraphDeployment",
        "metadata": {"name": name, "namespace": namespace},
        "spec": {"components": [{"name": "Decode", "type": "decode", "podTemplate": template}]},
    }


def health_check(provider="grove", **changes):
    path = f"{POD[provider]}.containers[main].env[DYN_HEALTH_CHECK_ENABLED].value"
    finding = Finding("pod-template-changed", Verdict.ROLLS, "The pod template changes.", "Decode", "Kind/x", path)
    return replace(finding, **{"old": "false", "new": "true", "changes": (HEALTH,)} | changes)


def upgrade(*findings, provider="grove", old="1.4.0", new="1.5.0", restarts=(("Decode", 2, 8),), **fields):
    rolls = any(finding.verdict is Verdict.ROLLS for finding in findings)
    cost = Cost(tuple(Restart(*restart) for restart in restarts if rolls))
    return Upgrade(old, new, provider, findings, cost, **fields)


def result(body, *upgrades, file="fleet.yaml", line=1, hashes=None):
    same = {column.name: HashCell("7be83b1f", "v2") for column in COLUMNS}
    return Result(Manifest(body, file, line), hashes or same, upgrades or (upgrade(),))


def rolling(number):
    old, new = f"{number:07x}a", f"{number:07x}b"
    changed = HashCell(new, "v2", changed=True, differences=(Difference("Decode.runtimeVersion", new="1.5.0"),))
    rehashed = Finding("hash-changed", Verdict.ROLLS, "The worker hash changes.", old=old, new=new, changes=(RUNTIME,))
    return result(
        dgd(f"model-{number}", f"team-{number % 7}"),
        *(upgrade(rehashed, health_check(provider), provider=provider) for provider in POD),
        line=number * 30 + 1,
        hashes={"1.4.0": HashCell(old, "v2"), "1.5.0": changed},
    )


def report(*results, **fields):
    arguments = ("matrix", "fleet.yaml", "--from", "1.4.0", "--to", "1.5.0")
    return Report(**{"command": "matrix", "releases": COLUMNS, "results": results, "arguments": arguments} | fields)


def fleet(size):
    """All roll but the first."""
    return report(result(dgd("steady")), *map(rolling, range(1, size)))


def everything(text="plain"):
    """A handoff that uses every field, with `text` wherever a user, a file or an operator supplies one."""
    finding = Finding(
        "update-refused", Verdict.BREAKS, f"refused: {text}", text, f"Service/{text}", f"spec.{text}", None, {"k": text}
    )
    hashes = {
        "1.4.0": HashCell(None, missing=f"missing: {text}"),
        "1.5.0": HashCell("e332eabb", "v2", None, True, (Difference(text, [text], [], True),), '{"a":"\\u003c"}'),
    }
    workloads = (Workload(f"Deployment/{text}", 1, 2, ("replica-set-2",)),)
    seen = upgrade(replace(finding, remedy=text), health_check(waived=f"waiver: {text}"), workloads=workloads)
    return report(
        replace(result(dgd(text, text), seen, file=f"{text}.yaml", hashes=hashes), notes=(f"note: {text}",)),
        command="handoff",
        releases=(Column("1.4.0", "live", "b" * 40, f"image {text}@sha256:{'c' * 64}"), COLUMNS[1]),
        findings=(Finding("webhook-outage", Verdict.WARNS, f"general: {text}", affected=(text,)),),
        hash_kind="as stored",
        notices=(f"notice: {text}",),
        simulated=True,
        assumptions=(f"assumed: {text}",),
        skipped=(Skipped(f"request {text}", f"skipped: {text}", text, 3),),
        unreadable=(FileError(text, 7, f"unreadable: {text}"),),
        other_kinds={text: 2},
        outages=(Outage("1.4.0", "1.5.0", "the embedded restart", 2.5, 24, 60, f"outage: {text}"),),
        witnesses=(Witness("update-refused", ("health-check-on",), "1.4.0", "1.5.0", "grove", dgd("witness")),),
        arguments=("handoff", text),
    )
