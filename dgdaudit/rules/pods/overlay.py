"""The user's fields over the operator's defaults, as the Go library mergo lays them."""

from dgdaudit.model.objects import Json


def overlay(defaults: Json, authored: Json) -> Json:
    """Objects merge field by field and lists are replaced whole. A zero value never replaces a default."""
    merged = dict(defaults)
    for key, value in authored.items():
        default = defaults.get(key)
        if default is None:
            if value is not None:
                merged[key] = value
        elif isinstance(default, dict):
            merged[key] = overlay(default, value) if default else value
        # A port is a struct tagged 0 for a number, so a number cannot displace a named port.
        elif value and not (key == "port" and isinstance(default, str) and isinstance(value, int)):
            merged[key] = value
    return merged
