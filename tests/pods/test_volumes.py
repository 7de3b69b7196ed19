import pytest

from dgdaudit.model.inputs import PullSecret
from dgdaudit.rules.outcomes import ReconcileFailed, Unsupported
from dgdaudit.rules.pods.pull_secrets import registry_host
from tests.pods.rendering import component, container, engine, env, main_of, mount, names, render, scratch, service

change = pytest.mark.change
CACHE = {"pvcName": "cache", "mountPath": "/cache"}
SECRETS = [
    PullSecret("ngc", ("nvcr.io",)),
    PullSecret("own", ("https://own.example:5000/v1/",), "prod"),
    PullSecret("elsewhere", ("nvcr.io",), "staging"),
]
OWN_IMAGE = "own.example:5000/tools:1"


def pull_secrets(spec, version, secrets=SECRETS):
    return names(render(spec, version, secrets=secrets).get("imagePullSecrets", ()))


@change("volumes-in-mount-order")
def test_volumes_follow_their_mounts_and_a_bare_mount_is_a_claim():
    main = container(volumeMounts=[mount("models", "/m"), mount("b", "/b")])
    volumes = render(component(main, pod={"volumes": [scratch("a"), scratch("b")]}), "1.2.0")["volumes"]
    assert names(volumes) == ["models", "b", "shared-memory", "a"]
    assert volumes[0]["persistentVolumeClaim"] == {"claimName": "models"}


def test_service_volumes_stay_as_written():
    spec = service(pod={"volumes": [scratch("a")]}, volumeMounts=[{"name": "models", "mountPoint": "/m"}])
    assert names(render(spec, "1.1.1")["volumes"]) == ["a", "models", "shared-memory"]


@change("one-volume-for-repeated-mounts")
def test_a_volume_mounted_twice():
    spec = component(container(volumeMounts=[mount("a", "/1"), mount("a", "/2")]))
    assert [names(render(spec, version)["volumes"]).count("a") for version in ("1.2.0", "1.4.0")] == [2, 1]


@change("shared-memory-mounted-last")
def test_shared_memory_displaces_the_users_mount():
    spec = service(container(volumeMounts=[mount("mine", "/dev/shm")]), pod={"volumes": [scratch("mine")]})
    assert names(main_of(spec, "1.0.2")["volumeMounts"]) == ["mine", "shared-memory"]
    assert names(main_of(spec, "1.1.0")["volumeMounts"]) == ["shared-memory"]


@pytest.mark.parametrize(
    ("spec", "version", "sizes"),
    [
        (service(sharedMemory={"size": "0"}), "1.1.1", ["8Gi"]),
        (service(sharedMemory={"size": "2Gi"}), "1.1.1", ["2Gi"]),
        (service(sharedMemory={"disabled": True, "size": "2Gi"}), "1.1.1", []),
        (component(sharedMemorySize="0"), "1.4.0", []),
        (component(sharedMemorySize="2Gi"), "1.4.0", ["2Gi"]),
    ],
)
def test_the_size_of_shared_memory(spec, version, sizes):
    assert [volume["emptyDir"]["sizeLimit"] for volume in render(spec, version).get("volumes", ())] == sizes


@change("vllm-cache-root-for-default-path")
def test_a_cache_at_the_default_path():
    old = main_of(service(engine(), volumeMounts=[{"name": "cache", "useAsCompilationCache": True}]), "1.1.1")
    new = main_of(component(engine(), compilationCache={"pvcName": "cache"}), "1.2.0")
    assert old["volumeMounts"][0] == new["volumeMounts"][0] == mount("cache", "/root/.cache/vllm")
    assert [env(old).get("VLLM_CACHE_ROOT"), env(new).get("VLLM_CACHE_ROOT")] == [None, "/root/.cache/vllm"]


@change("compilation-cache-mounted-once")
def test_a_cache_that_is_already_mounted():
    spec = component(engine(volumeMounts=[mount("cache", "/cache")]), compilationCache=CACHE)
    assert [names(main_of(spec, version)["volumeMounts"]).count("cache") for version in ("1.2.1", "1.3.0")] == [2, 1]


@change("compilation-cache-checked")
@pytest.mark.parametrize(
    ("mounts", "volumes"),
    [
        ([mount("other", "/cache")], [scratch("other")]),
        ([mount("cache", "/cache", readOnly=True)], [scratch("other")]),
        ([mount("other", "/other")], [scratch("cache")]),
        ([mount("other", "/other")], [{"name": "cache", "persistentVolumeClaim": {"claimName": "another"}}]),
    ],
)
def test_a_clashing_cache_fails_from_1_3(mounts, volumes):
    spec = component(engine(volumeMounts=mounts), pod={"volumes": volumes}, compilationCache=CACHE)
    assert "cache" in names(render(spec, "1.2.1")["volumes"])
    with pytest.raises(ReconcileFailed, match="compilation cache"):
        render(spec, "1.3.0")


@pytest.mark.parametrize(
    ("spec", "version", "cause"),
    [
        (component(engine("sglang"), compilationCache={"pvcName": "cache"}), "1.4.0", "mount path"),
        (component(container(volumeMounts=[mount("a", "")])), "1.4.0", "mountPath"),
        (service(volumeMounts=[{"name": "a"}]), "1.1.1", "mountPoint"),
    ],
)
def test_a_mount_without_a_path_fails(spec, version, cause):
    with pytest.raises(ReconcileFailed, match=cause):
        render(spec, version)


@pytest.mark.parametrize(
    ("reference", "host"),
    [
        ("nvcr.io/a/b:1@sha256:00", "nvcr.io"),
        ("https://index.docker.io/v1/", "index.docker.io"),
        ("localhost:5000/a", "localhost:5000"),
        ("library/nginx", "library"),
    ],
)
def test_registry_hosts(reference, host):
    assert registry_host(reference) == host


def test_pull_secrets_follow_the_users_and_can_be_declined():
    assert pull_secrets(service(pod={"imagePullSecrets": [{"name": "z"}]}), "1.0.2") == ["z", "ngc"]
    assert pull_secrets(component(pod={"imagePullSecrets": [{"name": "ngc"}]}), "1.4.0") == ["ngc"]
    assert (
        pull_secrets(component(annotations={"nvidia.com/disable-image-pull-secret-discovery": "true"}), "1.4.0") == []
    )


@change("pull-secrets-for-sidecars")
def test_pull_secrets_for_sidecars():
    sidecar = container("logs", OWN_IMAGE)
    assert pull_secrets(service(pod={"containers": [sidecar]}), "1.1.1") == ["ngc"]
    assert pull_secrets(service(frontendSidecar={"image": OWN_IMAGE}), "1.1.1") == ["ngc", "own"]
    assert pull_secrets(component(None, sidecar), "1.2.0") == ["ngc", "own"]


@change("pull-secrets-for-init-containers")
def test_pull_secrets_for_init_containers():
    spec = component(pod={"initContainers": [container("fetch", OWN_IMAGE)]})
    assert [pull_secrets(spec, version) for version in ("1.5.0", "1.6.0")] == [["ngc"], ["ngc", "own"]]


@change("pull-secrets-sorted")
def test_two_secrets_for_one_registry():
    secrets = [*SECRETS, PullSecret("backup", ("nvcr.io",))]
    assert pull_secrets(component(), "1.2.0", secrets) == ["backup", "ngc"]
    assert pull_secrets(service(pod={"imagePullSecrets": [{"name": "ngc"}]}), "1.1.1", secrets) == ["ngc", "backup"]
    with pytest.raises(Unsupported, match="no fixed order"):
        pull_secrets(service(), "1.1.1", secrets)
