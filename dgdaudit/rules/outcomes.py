"""The ways in which a DGD leaves the happy path. The engine turns each into a field of the snapshot."""

from collections.abc import Iterator
from contextlib import contextmanager

from dgdaudit.model.objects import Json


class Refused(Exception):
    """The API server or the operator's webhook denies the write."""


class ReconcileFailed(Exception):
    """The DGD is stored, but the operator cannot render it, or the API server refuses what it renders."""

    written: tuple[Json, ...] = ()
    """What the failing step had stored by then. Its pods run, and an upgrade can still replace them."""


class Unsupported(Exception):
    """The rules cannot tell. The message says what is missing and what would settle it."""


@contextmanager
def after_writing(objects: list[Json]) -> Iterator[None]:
    """A failure within the block carries what `objects` holds at that moment."""
    try:
        yield
    except ReconcileFailed as failure:
        failure.written = tuple(objects)
        raise
