"""v1alpha1 spells resources as free text under fixed names; v1beta1 uses Kubernetes' own lists of quantities."""

from dgdaudit.model.names import NVIDIA_GPU
from dgdaudit.model.objects import Json
from dgdaudit.rules.wire import canonical_quantity

_ALPHA_NAMES = {"cpu": "cpu", "memory": "memory", NVIDIA_GPU: "gpu"}
_SIDES = ("limits", "requests")


def native_resources(resources: Json) -> Json:
    native: Json = {side: amounts for side in _SIDES if (amounts := _quantities(resources.get(side) or {}))}
    if "claims" in resources:
        native["claims"] = resources["claims"]
    return native


def alpha_resources(native: Json) -> Json:
    resources: Json = {side: _named(native[side]) for side in _SIDES if side in native}
    if "claims" in native:
        resources["claims"] = native["claims"]
    return resources


def is_lossy(resources: Json) -> bool:
    return not resources or alpha_resources(native_resources(resources)) != resources


def _quantities(item: Json) -> dict[str, str]:
    written = [
        ("cpu", item.get("cpu")),
        ("memory", item.get("memory")),
        (item.get("gpuType", NVIDIA_GPU), item.get("gpu")),
    ]
    amounts = {}
    for name, text in (*written, *item.get("custom", {}).items()):
        if text:
            try:
                amounts[name] = canonical_quantity(text)
            except ValueError:
                continue  # the operator drops what is no quantity
    return amounts


def _named(amounts: dict[str, str]) -> Json:
    item: Json = {}
    for name, amount in amounts.items():
        if name in _ALPHA_NAMES:
            item[_ALPHA_NAMES[name]] = amount
        else:
            item.setdefault("custom", {})[name] = amount
    return item
