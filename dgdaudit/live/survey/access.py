"""Gets and lists that turn RBAC's refusal into the permission that is missing."""

from dgdaudit.live.kube import ApiError, Kube, Resource
from dgdaudit.model.names import GROVE_API
from dgdaudit.model.objects import Json, without


class Forbidden(Exception):
    def __init__(self, verb: str, resource: Resource, namespace: str | None) -> None:
        name = ".".join(filter(None, (resource.plural, resource.group)))
        where = f"in namespace {namespace}" if namespace else "in all namespaces"
        super().__init__(f"Missing permission: {verb} {name} {where}.")


class Reader:
    def __init__(self, kube: Kube) -> None:
        self._kube = kube
        self._served = kube.resources()

    def versions(self, group: str, kind: str) -> list[Resource]:
        """The preferred one first. Empty where the cluster does not serve the kind."""
        served = [resource for resource in self._served if (resource.group, resource.kind) == (group, kind)]
        # Grove 0.2 prefers v1beta1, but the operator writes, and the rules know, v1alpha1.
        return sorted(served, key=lambda resource: resource.api_version != GROVE_API)

    def items(self, group: str, kind: str, namespace: str | None, **query: str) -> list[Json]:
        versions = self.versions(group, kind)
        for resource in versions:
            try:
                return list(map(_lean, self._kube.items(resource.path(namespace), **query)))
            except ApiError as error:
                if error.status == 403:
                    raise Forbidden("list", resource, namespace) from None
                # While the operator is down so is its conversion webhook, and only the stored version can be read.
                if error.status != 500 or resource is versions[-1]:
                    raise
        return []

    def find(self, kind: str, namespace: str, name: str) -> Json | None:
        resource = self.versions("", kind)[0]
        try:
            return self._kube.find(resource.path(namespace, name))
        except ApiError as error:
            if error.status == 403:
                raise Forbidden("get", resource, namespace) from None
            raise


def _lean(obj: Json) -> Json:
    return {**obj, "metadata": without(obj["metadata"], "managedFields")}
