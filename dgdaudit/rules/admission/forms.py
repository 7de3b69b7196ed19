"""One DGD in each form that admission needs, every form computed at most once."""

from dgdaudit.model.objects import ALPHA, BETA, DGD_KIND, Json
from dgdaudit.model.release import Release
from dgdaudit.rules.conversion import in_version
from dgdaudit.rules.wire import normalize, written

_TYPES = {ALPHA: f"v1alpha1.{DGD_KIND}", BETA: f"v1beta1.{DGD_KIND}"}


class Forms:
    __slots__ = ("_decoded", "_served", "body", "release", "version")

    def __init__(self, body: Json, release: Release, *decoded: Json) -> None:
        """`decoded` are those of its Go forms that are at hand."""
        self.body, self.release = body, release
        self.version: str = body["apiVersion"]
        self._decoded = {form["apiVersion"]: form for form in decoded}
        self._served = {self.version: body}

    def decoded_as(self, version: str) -> Json:
        """What the operator's Go types hold."""
        if version not in self._decoded:
            if version == self.version:
                self._decoded[version] = normalize(self.release, _TYPES[version], self.body)
            else:
                self._decoded[version] = in_version(self.decoded_as(self.version), version, self.release)
        return self._decoded[version]

    def served_as(self, version: str) -> Json:
        """What the API server holds, through the conversion webhook where the version differs."""
        if version not in self._served:
            self._served[version] = encoded(self.decoded_as(version), self.release)
        return self._served[version]


def encoded(dgd: Json, release: Release) -> Json:
    return written(release, _TYPES[dgd["apiVersion"]], dgd)
