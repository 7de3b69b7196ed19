"""The two versions that gate the operator's behaviour: a component's runtime, and the operator that admitted a DGD."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, cast

from dgdaudit.model.names import MAIN_CONTAINER
from dgdaudit.model.objects import ORIGIN_ANNOTATION, Json, dig
from dgdaudit.model.release import Release

Version = tuple[int, int, int]

RUNTIME_SIDECAR = "runtime"

_NUMBER = r"(0|[1-9][0-9]*)"
_IDENTIFIER = r"(?:0|[1-9][0-9]*|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
_SUFFIXES = rf"(?:-({_IDENTIFIER}(?:\.{_IDENTIFIER})*))?(?:\+[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*)?"
_STRICT = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}{_SUFFIXES}")
_LENIENT = re.compile(rf"v?([0-9]+)(?:\.([0-9]+))?(?:\.([0-9]+))?{_SUFFIXES}")
_LARGEST = 2**64 - 1


class Semver(NamedTuple):
    numbers: Version
    prerelease: str

    def at_least(self, release: Version) -> bool:
        """A prerelease comes before its release: 1.8.0-rc.1 is not yet 1.8.0."""
        return self.numbers > release or (self.numbers == release and not self.prerelease)


@lru_cache(maxsize=1024)
def parse_semver(text: str, *, strict: bool = False) -> Semver | None:
    """Unless strict, a leading `v` and a missing minor or patch are allowed, as for the origin annotation."""
    match = (_STRICT if strict else _LENIENT).fullmatch(text)
    if not match:
        return None
    digits = [(part or "0").lstrip("0") or "0" for part in match.groups()[:3]]
    if any(len(part) > len(str(_LARGEST)) or int(part) > _LARGEST for part in digits):
        return None
    major, minor, patch = map(int, digits)
    return Semver((major, minor, patch), match[4] or "")


def origin_at_least(annotations: Mapping[str, str], version: str) -> bool:
    """A missing or unreadable origin keeps the old behaviour."""
    origin, threshold = parse_semver(annotations.get(ORIGIN_ANNOTATION, "")), parse_semver(version)
    return origin is not None and threshold is not None and origin.at_least(threshold.numbers)


def image_tag(image: str) -> str:
    _, colon, tag = image.strip().partition("@")[0].rpartition("/")[2].rpartition(":")
    return tag if colon else ""


@lru_cache(maxsize=1024)
def image_version(image: str) -> Version | None:
    tag = image_tag(image).strip()
    parsed = parse_semver(tag[1:] if tag[:1] in ("v", "V") else tag, strict=True)
    return parsed.numbers if parsed else None


def resolve_version(image: str, override: str) -> Version | None:
    if not override:
        return image_version(image)
    parsed = parse_semver(override, strict=True)
    return parsed.numbers if parsed else None


def runtime_image(component: Json, release: Release) -> str:
    """The image whose tag tells the Dynamo runtime of a v1beta1 component or a v1alpha1 service."""
    pod = dig(component, "podTemplate", "spec") or component.get("extraPodSpec") or {}
    for container in pod.get("initContainers") or ():
        if container.get("name") == RUNTIME_SIDECAR and release.has("runtime-sidecar-mode"):
            return str(container.get("image", ""))
    if "podTemplate" not in component:
        return dig(pod, "mainContainer", "image") or ""
    for container in pod.get("containers") or ():
        if container.get("name") == MAIN_CONTAINER:
            return cast(str, container.get("image", ""))
    return ""


def runtime_version(component: Json, release: Release) -> Version | None:
    """The override if there is one, else the image's tag. None where neither is a semantic version."""
    return resolve_version(runtime_image(component, release), component.get("runtimeVersionOverride", ""))
