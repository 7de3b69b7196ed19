"""The ways in which a DGD leaves the happy path. The engine turns each into a field of the snapshot."""


class Refused(Exception):
    """The API server or the operator's webhook denies the write."""


class ReconcileFailed(Exception):
    """The DGD is stored, but the operator cannot render it, or the API server refuses what it renders."""


class Unsupported(Exception):
    """The rules cannot tell. The message says what is missing and what would settle it."""
