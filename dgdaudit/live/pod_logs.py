"""Follows a container's log through the API server."""

from dgdaudit.live.kube import Kube
from dgdaudit.model.objects import Json, dig

_SECOND = len("2027-01-01T00:00:00")


class PodLog:
    def __init__(self, kube: Kube, pod: Json, container: str) -> None:
        self._kube, self._pod, self._container = kube, pod, container
        self._path = kube.path(pod)
        self.lines: list[str] = []
        self._second, self._zone, self._seen = "", "", 0

    def read(self) -> list[str]:
        """The whole lines since the last call. The kubelet resumes by the second, so that one is counted through."""
        query = {"container": self._container, "timestamps": "true"}
        query |= {"sinceTime": f"{self._second}{self._zone}"} if self._second else {}
        stamped = [
            line for line in self._kube.text(f"{self._path}/log", **query).split("\n")[:-1] if line[:1].isdigit()
        ]
        if not stamped:
            return []
        repeated = min(self._seen, sum(line.startswith(self._second) for line in stamped))
        fresh = [line.partition(" ")[2] for line in stamped[repeated:]]
        stamp = stamped[-1].partition(" ")[0]
        self._second, self._zone = stamp[:_SECOND], stamp[_SECOND:].lstrip(".0123456789")
        self._seen = sum(line.startswith(self._second) for line in stamped)
        self.lines += fresh
        return fresh

    def interruption(self) -> str | None:
        """How the container has stopped since it was first seen, if it has."""
        pod = self._kube.find(self._path)
        if not pod or pod["metadata"]["uid"] != self._pod["metadata"]["uid"] or "deletionTimestamp" in pod["metadata"]:
            return "was deleted"
        now, first = container_status(pod, self._container), container_status(self._pod, self._container)
        if now.get("restartCount") != first.get("restartCount") or dig(now, "state", "terminated"):
            ended = dig(now, "state", "terminated") or dig(now, "lastState", "terminated") or {}
            return f"stopped ({ended.get('reason', 'restarted')})"
        return None


def container_status(pod: Json, container: str) -> Json:
    return next((each for each in dig(pod, "status", "containerStatuses") or [] if each["name"] == container), {})
