"""The objects that the operator owns, around their pod specs, as the API server stores them.

Each entry point takes a resource in the API version that the release's controller works on, and what is stored now.
It returns what is stored afterwards, or raises ReconcileFailed or Unsupported.
"""

from dgdaudit.rules.workloads.components import component_objects
from dgdaudit.rules.workloads.graph import graph_objects, left_behind
from dgdaudit.rules.workloads.grove import grove_is_suffixed, grove_objects

__all__ = ["component_objects", "graph_objects", "grove_is_suffixed", "grove_objects", "left_behind"]
