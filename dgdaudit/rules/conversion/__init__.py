"""Conversion of DGDs and component deployments between v1alpha1 and v1beta1, as each release's webhook does it.

Objects come in and go out with Go's canonical values, though not in its field order.
"""

from dgdaudit.rules.conversion.objects import handed_down, in_version, service_outlines, to_alpha, to_beta

__all__ = ["handed_down", "in_version", "service_outlines", "to_alpha", "to_beta"]
