"""Names that the operator shortens to fit Kubernetes' and Grove's limits."""


def resource_name(name: str) -> str:
    return name.replace(".", "-").lower()


def shortened(name: str, limit: int) -> str:
    """A name over the limit keeps its start, and ends in 16 bits of its FNV-1a hash."""
    if len(name) <= limit:
        return name
    digest = 0x811C9DC5
    for byte in name.encode():
        digest = (digest ^ byte) * 0x01000193 & 0xFFFFFFFF
    return f"{name[: limit - 5]}-{digest & 0xFFFF:04x}"
