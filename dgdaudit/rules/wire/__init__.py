"""Go's JSON, reproduced from the wire layouts. Worker hashes are taken over these exact bytes."""

from dgdaudit.rules.wire.durations import canonical_duration, duration_nanoseconds
from dgdaudit.rules.wire.encoding import encode
from dgdaudit.rules.wire.normal_form import normalize, normalizer
from dgdaudit.rules.wire.quantities import canonical_quantity, quantity_value
from dgdaudit.rules.wire.stripping import without_empty_structs, written

__all__ = [
    "canonical_duration",
    "canonical_quantity",
    "duration_nanoseconds",
    "encode",
    "normalize",
    "normalizer",
    "quantity_value",
    "without_empty_structs",
    "written",
]
