import pytest

from dgdaudit.model.objects import ORIGIN_ANNOTATION
from dgdaudit.rules.versions import image_version, origin_at_least, runtime_version
from tests.takeover.graphs import component, release, service


@pytest.mark.parametrize(
    ("image", "version"),
    [
        ("runtime:1.5.0", (1, 5, 0)),
        ("runtime:v1.5.0-9aa3-repro", (1, 5, 0)),
        ("runtime:V2.3.4+cuda.13", (2, 3, 4)),
        (" host:5000/team/runtime:1.4.2@sha256:abc ", (1, 4, 2)),
        ("host:5000/runtime", None),
        ("runtime@sha256:1.5.0", None),
        ("runtime:latest", None),
        ("runtime:1.5", None),
        ("runtime:1.05.0", None),
        ("runtime:1.5.0-01", None),
        ("runtime:1.5.0_cuda", None),
        ("runtime:vv1.5.0", None),
        (f"runtime:{2**64}.0.0", None),
        (f"runtime:{'9' * 5000}.0.0", None),
    ],
)
def test_image_version(image, version):
    assert image_version(image) == version


@pytest.mark.parametrize(
    ("origin", "passes"),
    [
        ("1.8.0", True),
        ("v1.8", True),
        ("2", True),
        ("1.10.0", True),
        ("1.8.1-rc.1", True),
        ("1.8.0+build", True),
        ("1.8.0-rc.1", False),
        ("1.7.9", False),
        ("unknown", False),
        (None, False),
    ],
)
def test_origin_gate(origin, passes):
    assert origin_at_least({ORIGIN_ANNOTATION: origin} if origin else {}, "1.8.0") is passes


@pytest.mark.parametrize("part", [service, component])
def test_override_comes_before_the_tag(part):
    assert runtime_version(part(), release("1.5.0")) == (1, 1, 0)
    assert runtime_version(part(runtimeVersionOverride="1.4.0"), release("1.5.0")) == (1, 4, 0)
    assert runtime_version(part(runtimeVersionOverride="v1.4.0"), release("1.5.0")) is None


@pytest.mark.change("runtime-sidecar-mode")
def test_runtime_sidecar_tells_the_version():
    worker = component()
    worker["podTemplate"]["spec"]["initContainers"] = [{"name": "runtime", "image": "runtime:1.6.0"}]
    assert runtime_version(worker, release("1.5.0")) == (1, 1, 0)
    assert runtime_version(worker, release("1.6.0")) == (1, 6, 0)
