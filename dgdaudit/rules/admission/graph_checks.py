"""The validating webhook's rules about a DGD as a whole."""

from collections.abc import Iterator

from dgdaudit.model.inputs import Provider
from dgdaudit.model.names import (
    DISCOVERY_MODE_ANNOTATION,
    EXECUTOR_ANNOTATION,
    UPDATE_STRATEGY_ANNOTATION,
)
from dgdaudit.model.objects import ORIGIN_ANNOTATION, PROVIDER_ANNOTATION, Json, dig, opts_out_of_grove
from dgdaudit.rules.admission.overrides import override_problems
from dgdaudit.rules.admission.request import NEEDS_GROVE, Check, Request, Span, has_bad_executor, is_inter_pod
from dgdaudit.rules.outcomes import Unsupported
from dgdaudit.rules.schema.names import is_dns_subdomain
from dgdaudit.rules.versions import parse_semver


def _one_of(annotation: str, *allowed: str, since: str) -> Check:
    return Check(
        lambda request: request.annotations.get(annotation, allowed[0]) not in allowed,
        f"metadata.annotations[{annotation}]: must be {' or '.join(allowed)}",
        Span(since),
    )


def _restart_order_problem(request: Request) -> str | None:
    strategy = dig(request.spec, "restart", "strategy") or {}
    if not strategy.get("order"):
        return None
    if strategy.get("type") == "Parallel":
        return "cannot be given for a Parallel restart"
    names = sorted(request.parts)
    return None if sorted(strategy["order"]) == names else f"must list each of {', '.join(names)} exactly once"


def _unconstrained(request: Request) -> list[str]:
    """The components that have no pack domain, in a DGD that names a topology."""
    constraint = request.spec.get("topologyConstraint")
    if constraint is None or constraint.get("packDomain"):
        return []
    return [name for name, part in request.parts.items() if "topologyConstraint" not in part.spec]


def _cannot_be_created(pvc: Json) -> bool:
    return pvc.get("size", "0") == "0" or not pvc.get("storageClass") or not pvc.get("volumeAccessMode")


def _pvcs(request: Request) -> list[Json]:
    return request.alpha_spec.get("pvcs") or []


def _kv_topology(request: Request) -> str:
    return dig(request.spec, "experimental", "kvTransferPolicy", "clusterTopologyName") or ""


_CHECKS = (
    Check(lambda request: not request.parts, "spec: needs at least one component"),
    Check(
        lambda request: not parse_semver(request.annotations.get(ORIGIN_ANNOTATION, "0")),
        f"metadata.annotations[{ORIGIN_ANNOTATION}]: must be a semantic version",
    ),
    Check(
        lambda request: has_bad_executor(request.annotations),
        f"metadata.annotations[{EXECUTOR_ANNOTATION}]: must be mp or ray",
    ),
    _one_of(DISCOVERY_MODE_ANNOTATION, "pod", "container", since="discovery-mode-annotation-checked"),
    _one_of(UPDATE_STRATEGY_ANNOTATION, "RollingRecreate", "OnDelete", since="update-strategy-checked"),
    _one_of(PROVIDER_ANNOTATION, "grove", "component", since="workload-provider-recorded"),
    Check(
        lambda request: (
            request.annotations.get(DISCOVERY_MODE_ANNOTATION) != "container"
            and any(part.failover is not None and not is_inter_pod(part.failover) for part in request.parts.values())
        ),
        f"metadata.annotations[{DISCOVERY_MODE_ANNOTATION}]: must be container for intra-pod failover",
    ),
    Check(lambda request: any(not pvc.get("name") for pvc in _pvcs(request)), "spec.pvcs: each needs a name"),
    Check(
        lambda request: any(pvc.get("create") and _cannot_be_created(pvc) for pvc in _pvcs(request)),
        "spec.pvcs: create needs size, storageClass and volumeAccessMode",
        Span(until="created-pvc-needs-no-size"),
    ),
    Check(_restart_order_problem, "spec.restart.strategy.order: {}"),
    Check(
        lambda request: request.spec.get("priorityClassName") and not request.on_grove,
        f"spec.priorityClassName: {NEEDS_GROVE}",
    ),
    Check(
        lambda request: (
            "topologyConstraint" not in request.spec
            and any("topologyConstraint" in part.spec for part in request.parts.values())
        ),
        "spec.topologyConstraint: must name the topology when a component has a topologyConstraint",
    ),
    Check(
        lambda request: 0 < len(_unconstrained(request)) == len(request.parts),
        "spec.topologyConstraint.packDomain: is required when no component has a topologyConstraint",
    ),
    Check(
        lambda request: len(names := _unconstrained(request)) < len(request.parts) and ", ".join(names),
        "spec.topologyConstraint.packDomain: is required, because these have no topologyConstraint: {}",
        Span(until="topology-may-cover-some-components"),
    ),
    Check(
        lambda request: (
            "topologyConstraint" in request.spec
            and request.operator.provider is not Provider.GROVE
            and not opts_out_of_grove(request.annotations)
        ),
        "spec.topologyConstraint: its ClusterTopology cannot be read, since Grove is not installed",
        Span(until="name-limit-only-with-grove"),
    ),
    Check(
        lambda request: _kv_topology(request) and not request.on_grove,
        f"spec.experimental.kvTransferPolicy.clusterTopologyName: {NEEDS_GROVE}",
    ),
    Check(
        lambda request: _kv_topology(request) and not is_dns_subdomain(_kv_topology(request)),
        "spec.experimental.kvTransferPolicy.clusterTopologyName: must be a DNS subdomain",
    ),
)


def _unmodelled_choice(request: Request) -> str | None:
    annotations, release = request.annotations, request.release
    if annotations.get(UPDATE_STRATEGY_ANNOTATION) == "Coherent" and release.has("grove-coherent-updates"):
        return "Grove's Coherent update strategy"
    recorded = annotations.get(PROVIDER_ANNOTATION, "")
    wanted = (
        annotations.get("nvidia.com/enable-disaggregatedset") == "true" and not request.old and not request.on_grove
    )
    if recorded.lower().startswith("disaggregated") or (wanted and release.has("disaggregated-set-provider")):
        return "the DisaggregatedSet provider"
    return None


def graph_problems(request: Request) -> Iterator[str]:
    if choice := _unmodelled_choice(request):
        raise Unsupported(f"{choice} is not modelled; run `dgdaudit handoff` with the real operator")
    for check in _CHECKS:
        if (found := check.fails(request)) and check.span.covers(request.release):
            yield check.message.format(found)
    yield from override_problems(request)
