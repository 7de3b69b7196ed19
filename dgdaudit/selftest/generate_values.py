"""Random values that fit a release's schemas, so that a field which a new release adds is tried with no new code."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, TypeVar

from dgdaudit.catalog.layouts import Layout
from dgdaudit.model.objects import Json
from dgdaudit.selftest.generate_samples import ANNOTATIONS, NEEDED, NEVER, ONE_OF, QUANTITIES, SAMPLES, WORDS

T = TypeVar("T")
_CLOSED = ("Volume", "VolumeProjection", "EnvVarSource", "LifecycleHandler")


class Dice:
    def __init__(self, layout: Layout, seed: str) -> None:
        self.layout = layout
        self._random = Random(seed)
        # Most real manifests are sparse, and a few set a great deal.
        self._density = self.pick((0.03, 0.08, 0.08, 0.15, 0.3))

    def pick(self, choices: Sequence[T]) -> T:
        return self._random.choice(choices)

    def chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return self._random.sample(items, len(items))

    def some(self, table: Mapping[str, Sequence[str]], probability: float) -> dict[str, str]:
        return {key: self.pick(values) for key, values in table.items() if self.chance(probability)}

    def object(self, schema_name: str) -> Json:
        """With every required field, and some of the others."""
        schema = self.layout.schemas[schema_name]
        owner = schema_name.partition(".")[2].partition("~")[0]
        choices = ONE_OF.get(owner, ())
        chosen = self.pick(choices) if choices else None
        result = {}
        for key, child in schema["properties"].items():
            names = {key, f"{owner}.{key}"}
            if key in choices:
                wanted = key == chosen
            elif key in schema.get("required", ()):
                wanted = True
            else:
                by_chance = self.chance(self._density * (1 + 4 / len(schema["properties"])))
                wanted = owner not in _CLOSED and not names & NEVER and (by_chance or bool(names & NEEDED))
            if wanted:
                samples = SAMPLES.get(f"{owner}.{key}") or SAMPLES.get(key)
                result[key] = self.pick(samples) if samples else self._value(child, key)
        return result

    def _value(self, schema: Json, key: str) -> Any:
        if "$ref" in schema:
            return self.object(schema["$ref"])
        if "enum" in schema:
            return self.pick(schema["enum"])
        match schema.get("type"):
            case "array":
                return _distinct([self._value(schema["items"], key) for _ in range(self.pick((1, 1, 2, 3)))])
            case "object" if key == "annotations":
                return self.some(ANNOTATIONS, 0.2)
            case "object":
                size = self.pick((0, 1, 1, 2)) if "additionalProperties" in schema else 0
                return {self.pick(WORDS): self._value(schema["additionalProperties"], key) for _ in range(size)}
            case "boolean":
                return self.chance(0.6)
            case "integer" | "number":
                return min(schema.get("minimum", 1) + self.pick((0, 1, 4, 29)), schema.get("maximum", 100))
            case "string":
                return self.pick(WORDS)
        return self.pick(QUANTITIES)


def _distinct(items: list[Any]) -> list[Any]:
    """Without two items that share anything by which Kubernetes tells items apart."""
    keys = ("name", "containerPort", "ip", "topologyKey", "path")
    kept: list[Any] = []
    for item in items:
        shared = [key for key in keys if key in item] if isinstance(item, dict) else []
        if item not in kept and not any(other.get(key) == item[key] for other in kept for key in shared):
            kept.append(item)
    return kept
