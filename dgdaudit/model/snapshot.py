"""What an engine yields and the audit judges."""

from dataclasses import dataclass

from dgdaudit.model.objects import Json


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A stored resource with the objects it owns once an operator has settled, or the reason there are none."""

    release: str
    dgd: Json | None = None
    """In the newest API version that the release serves."""
    objects: tuple[Json, ...] = ()
    """Whole objects, with apiVersion, kind and metadata."""
    refused: str | None = None
    """Admission's message, when creating it was denied."""
    failed: str | None = None
    """Why reconciling keeps failing. `objects` is then what is left in the cluster."""
    unsupported: str | None = None
    """Why the engine cannot tell, and what would settle it."""
    orphans: tuple[Json, ...] = ()
    """Objects that still exist, but that the operator no longer maintains."""
