"""Small components in canonical form, and a short way to render them."""

from dgdaudit.catalog.releases import catalog
from dgdaudit.model.inputs import Provider
from dgdaudit.model.objects import ORIGIN_ANNOTATION
from dgdaudit.rules.operator import Operator
from dgdaudit.rules.pods import Placement, Role, backend_of, render_pod

GPU = "nvidia.com/gpu"
LEADER = "$(GROVE_PCSG_NAME)-$(GROVE_PCSG_INDEX)-engine-ldr-0.$(GROVE_HEADLESS_SERVICE)"


def release(name):
    return catalog().release(name)


def container(name="main", image="nvcr.io/llm:1.4.0", **fields):
    return {"name": name, "image": image, "resources": {}, **fields}


def engine(backend="vllm", args="", gpus="4", **fields):
    launch = {"command": ["python3", "-m", f"dynamo.{backend}"], **({"args": args.split()} if args else {})}
    return container(**{**launch, "resources": {"limits": {GPU: gpus}}, **fields})


def component(main=None, *sidecars, type="worker", origin="1.2.0", annotations=(), pod=(), **fields):
    metadata = {"annotations": {ORIGIN_ANNOTATION: origin, **dict(annotations)}}
    spec = {"containers": [main or container(), *sidecars], **dict(pod)}
    return {"name": "Engine", "type": type, "podTemplate": {"metadata": metadata, "spec": spec}, **fields}


def service(main=None, type="worker", annotations=(), pod=(), **fields):
    return {
        "componentType": type,
        "annotations": {ORIGIN_ANNOTATION: "1.0.0", **dict(annotations)},
        "extraPodSpec": {"mainContainer": {**(main or container()), "name": ""}, **dict(pod)},
        **fields,
    }


def render(spec, version, role="main", *, nodes=None, deployer="grove", rank=0, settings=(), secrets=(), graph="chat"):
    settings = {"discovery.backend": "kubernetes", "mpi.sshSecretName": "ssh", **dict(settings)}
    operator = Operator(release(version), Provider.GROVE, settings, tuple(secrets))
    backend = backend_of(spec, "")
    nodes = nodes or (1 if role in ("main", "gms") else 2)
    return render_pod(spec, Placement(graph, "prod", "Engine", backend, Role(role), nodes, deployer, rank), operator)


def main_of(*arguments, **options):
    return next(c for c in render(*arguments, **options)["containers"] if c["name"] == "main")


def env(of):
    return {entry["name"]: entry.get("value", entry.get("valueFrom")) for entry in of["env"]}


def names(items):
    return [item["name"] for item in items]


def line(of):
    return " ".join([*of.get("command", ()), *of.get("args", ())])


def pairs(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


def mount(name, path, **fields):
    return {"name": name, "mountPath": path, **fields}


def scratch(name):
    return {"name": name, "emptyDir": {}}
