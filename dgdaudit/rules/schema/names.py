"""Kubernetes' rules for names, labels and annotations."""

import re
from functools import lru_cache

from dgdaudit.model.objects import Json

_LABEL = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_dns_label = re.compile(_LABEL).fullmatch
_dns_subdomain = re.compile(rf"{_LABEL}(?:\.{_LABEL})*").fullmatch
_name = re.compile("[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?").fullmatch
_NAME_RULE = "at most 63 letters, digits, '-', '_' or '.', starting and ending with a letter or digit"
_KEY_RULE = f"a key is an optional DNS subdomain and '/', then {_NAME_RULE}"
_ANNOTATION_BYTES = 256 * 1024


def is_dns_label(text: str) -> bool:
    return len(text) <= 63 and _dns_label(text) is not None


def is_dns1035_label(text: str) -> bool:
    return is_dns_label(text) and text[0].isalpha()


def is_dns_subdomain(text: str) -> bool:
    return len(text) <= 253 and _dns_subdomain(text) is not None


@lru_cache(maxsize=4096)
def is_qualified_name(text: str) -> bool:
    prefix, slash, name = text.rpartition("/")
    return _name(name) is not None and (not slash or is_dns_subdomain(prefix))


def is_label_value(text: str) -> bool:
    return not text or _name(text) is not None


def metadata_errors(metadata: Json, path: str) -> list[str]:
    """What is wrong with the labels, annotations and finalizers. The rule for the name depends on the kind."""
    errors = []
    for key, value in (metadata.get("labels") or {}).items():
        if not is_qualified_name(key):
            errors.append(f'{path}.labels: Invalid value: "{key}": {_KEY_RULE}')
        if not is_label_value(value):
            errors.append(f'{path}.labels: Invalid value: "{value}": a label must be {_NAME_RULE}')
    size = 0
    for key, value in (metadata.get("annotations") or {}).items():
        size += len(key) + len(value.encode())
        if not is_qualified_name(key.lower()):
            errors.append(f'{path}.annotations: Invalid value: "{key}": {_KEY_RULE}')
    if size > _ANNOTATION_BYTES:
        errors.append(f"{path}.annotations: Too long: may not be more than {_ANNOTATION_BYTES} bytes")
    for finalizer in metadata.get("finalizers") or ():
        if not is_qualified_name(finalizer):
            errors.append(f'{path}.finalizers: Invalid value: "{finalizer}": {_KEY_RULE}')
    return errors
