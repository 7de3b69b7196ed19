"""Which registries a pull secret is for. Its credentials are never kept."""

import base64
import json
from collections.abc import Sequence

from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import PullSecret
from dgdaudit.model.objects import Json, dig

DOCKER_CONFIG_TYPE = "kubernetes.io/dockerconfigjson"
_KEY = ".dockerconfigjson"


def pull_secret_of(secret: Json, namespace: str) -> PullSecret:
    """Raises ValueError where the Secret holds no readable Docker config."""
    try:
        config = dig(secret, "stringData", _KEY) or base64.b64decode(secret["data"][_KEY])
        registries = tuple(json.loads(config)["auths"].keys())
        return PullSecret(str(secret["metadata"]["name"]), registries, secret["metadata"].get("namespace") or namespace)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise ValueError(
            f"this Secret's {_KEY} is not a Docker config with `auths`;"
            " leave the file out, and give --pull-secret NAME=REGISTRY"
        ) from None


def known_pull_secrets(found: Sequence[PullSecret], assignments: Sequence[str]) -> tuple[PullSecret, ...] | None:
    """None when nothing was said about them, which is not the same as there being none."""
    if not found and not assignments:
        return None
    return (*found, *(_assigned(assignment) for assignment in assignments if assignment != "none"))


def _assigned(assignment: str) -> PullSecret:
    name, _, registries = assignment.partition("=")
    if not name or not registries:
        raise UserError(f"--pull-secret takes NAME=REGISTRY, or `none`; got {name!r}")
    if "@" in registries:
        raise UserError(f"--pull-secret {name}: give the registry's host alone, without credentials")
    return PullSecret(name, tuple(registries.split(",")))
