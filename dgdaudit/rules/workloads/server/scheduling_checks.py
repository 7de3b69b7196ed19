"""What Kubernetes refuses in the fields of a pod template that say where it may run."""

from dgdaudit.model.objects import Json
from dgdaudit.rules.schema.names import is_dns_label, is_label_value, is_qualified_name
from dgdaudit.rules.workloads.server.checks import (
    Errors,
    each,
    label_errors,
    one_of,
    required,
    unique,
    well_formed,
    within,
)

_HARD = "requiredDuringSchedulingIgnoredDuringExecution"
_SOFT = "preferredDuringSchedulingIgnoredDuringExecution"
_SET_OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist")


def scheduling_errors(pod: Json, path: str) -> Errors:
    yield from label_errors(pod.get("nodeSelector"), f"{path}.nodeSelector")
    for toleration, at in each(pod, path, "tolerations"):
        yield from _toleration_errors(toleration, at)
    for kind, affinity in pod.get("affinity", {}).items():
        errors = _node_affinity_errors if kind == "nodeAffinity" else _pod_affinity_errors
        yield from errors(affinity, f"{path}.affinity.{kind}")
    if spreads := pod.get("topologySpreadConstraints"):
        pairs = [f"{spread['topologyKey']}, {spread['whenUnsatisfiable']}" for spread in spreads]
        yield from unique(pairs, f"{path}.topologySpreadConstraints", "{topologyKey, whenUnsatisfiable}")
    for spread, at in each(pod, path, "topologySpreadConstraints"):
        yield from _spread_errors(spread, at)
    for gate, at in each(pod, path, "schedulingGates"):
        yield from well_formed(gate, at, "name", is_qualified_name)


def _toleration_errors(toleration: Json, path: str) -> Errors:
    yield from well_formed(toleration, path, "key", is_qualified_name)
    yield from one_of(toleration, path, "operator", ("Equal", "Exists"))
    yield from one_of(toleration, path, "effect", ("NoSchedule", "PreferNoSchedule", "NoExecute"))
    yield from well_formed(toleration, path, "value", is_label_value)
    exists = toleration.get("operator") == "Exists"
    if exists and "value" in toleration:
        yield f"{path}.operator: Invalid value: value must be empty when `operator` is 'Exists'"
    if not exists and "key" not in toleration:
        yield f"{path}.operator: Invalid value: operator must be Exists when `key` is empty"
    if "tolerationSeconds" in toleration and toleration.get("effect") != "NoExecute":
        yield f"{path}.effect: Invalid value: effect must be 'NoExecute' when `tolerationSeconds` is set"


def _spread_errors(spread: Json, path: str) -> Errors:
    yield from required(spread, path, "topologyKey")
    yield from within(spread, path, "maxSkew", 1)
    yield from within(spread, path, "minDomains", 1)
    yield from one_of(spread, path, "whenUnsatisfiable", ("DoNotSchedule", "ScheduleAnyway"))
    for key in ("nodeAffinityPolicy", "nodeTaintsPolicy"):
        yield from one_of(spread, path, key, ("Honor", "Ignore"))
    if "minDomains" in spread and spread["whenUnsatisfiable"] != "DoNotSchedule":
        yield f"{path}.minDomains: Invalid value: can only be used with whenUnsatisfiable: DoNotSchedule"
    yield from _selector_errors(spread, path)


def _node_affinity_errors(affinity: Json, path: str) -> Errors:
    if _HARD in affinity:
        yield from required(affinity[_HARD], f"{path}.{_HARD}", "nodeSelectorTerms")
        for term, at in each(affinity[_HARD], f"{path}.{_HARD}", "nodeSelectorTerms"):
            yield from _node_term_errors(term, at, check_values=True)
    for preference, at in each(affinity, path, _SOFT):
        yield from within(preference, at, "weight", 1, 100)
        yield from _node_term_errors(preference["preference"], f"{at}.preference", check_values=False)


def _node_term_errors(term: Json, path: str, *, check_values: bool) -> Errors:
    for expression, at in each(term, path, "matchExpressions"):
        yield from one_of(expression, at, "operator", (*_SET_OPERATORS, "Gt", "Lt"))
        yield from _expression_errors(expression, at, check_values=check_values)
    for expression, at in each(term, path, "matchFields"):
        yield from one_of(expression, at, "key", ("metadata.name",))
        yield from one_of(expression, at, "operator", ("In", "NotIn"))
        if len(expression.get("values", ())) != 1:
            yield f"{at}.values: Required value: must be only one value"


def _expression_errors(expression: Json, path: str, *, check_values: bool = True) -> Errors:
    yield from well_formed(expression, path, "key", is_qualified_name)
    values, operator = expression.get("values", ()), expression["operator"]
    if bool(values) == (operator in ("Exists", "DoesNotExist")) or (operator in ("Gt", "Lt") and len(values) > 1):
        yield f"{path}.values: Invalid value: the wrong number of values for {operator}"
    if check_values:
        yield from (f'{path}.values: Invalid value: "{value}"' for value in values if not is_label_value(value))


def _pod_affinity_errors(affinity: Json, path: str) -> Errors:
    terms = list(each(affinity, path, _HARD))
    for preference, at in each(affinity, path, _SOFT):
        yield from within(preference, at, "weight", 1, 100)
        terms.append((preference["podAffinityTerm"], f"{at}.podAffinityTerm"))
    for term, at in terms:
        yield from well_formed(term, at, "topologyKey", is_qualified_name)
        yield from well_formed(term, at, "namespaces", lambda names: all(map(is_dns_label, names)))
        yield from _selector_errors(term, at)


def _selector_errors(term: Json, path: str) -> Errors:
    for key in ("labelSelector", "namespaceSelector"):
        selector = term.get(key, {})
        yield from label_errors(selector.get("matchLabels"), f"{path}.{key}.matchLabels")
        for expression, at in each(selector, f"{path}.{key}", "matchExpressions"):
            yield from one_of(expression, at, "operator", _SET_OPERATORS)
            yield from _expression_errors(expression, at)
    for key in ("matchLabelKeys", "mismatchLabelKeys"):
        yield from well_formed(term, path, key, lambda keys: all(map(is_qualified_name, keys)))
        if key in term and "labelSelector" not in term:
            yield f"{path}.{key}: Forbidden: must not be specified when labelSelector is not set"
