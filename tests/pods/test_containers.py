import pytest

from dgdaudit.rules.outcomes import ReconcileFailed, Unsupported
from tests.pods.rendering import GPU, component, container, engine, env, main_of, mount, names, pairs, render, service

change = pytest.mark.change
PROBE = {"httpGet": {"path": "/mine", "port": 8080}, "periodSeconds": 7}
RUNTIME = container("runtime", "sidecar:1.6.0", restartPolicy="Always")


def with_sidecar(sidecar=(), main=None, **options):
    return component(main, container("front", **dict(sidecar)), frontendSidecar="front", **options)


def sidecar_of(spec, version):
    return render(spec, version)["containers"][-1]


def test_env_is_sorted_by_byte_and_the_last_of_a_name_wins():
    main = main_of(component(container(env=[*pairs(a="1", Z="1", POD_UID="mine"), *pairs(Z="2")])), "1.4.0")
    assert names(main["env"])[-3:] == ["POD_UID", "Z", "a"]
    assert (env(main)["Z"], env(main)["POD_UID"]) == ("2", "mine")


@change("env-in-authored-order")
def test_graphs_from_1_8_keep_the_written_order():
    def last(origin):
        return names(main_of(component(container(env=pairs(Z="1", A="$(Z)")), origin=origin), "1.8.0")["env"])[-2:]

    assert (last("1.8.0"), last("1.7.0")) == (["Z", "A"], ["POD_UID", "Z"])


@change("main-probes-replace-defaults")
def test_a_main_probe_was_blended_and_kept_the_named_port():
    assert main_of(service(container(livenessProbe=PROBE)), "1.1.1")["livenessProbe"] == {
        "httpGet": {"path": "/mine", "port": "system"},
        "periodSeconds": 7,
        "timeoutSeconds": 4,
        "failureThreshold": 1,
    }
    assert main_of(component(container(livenessProbe=PROBE)), "1.2.0")["livenessProbe"] == PROBE


def test_service_probes_and_startup_probes_are_taken_whole():
    main = main_of(service(container(startupProbe=PROBE), readinessProbe=PROBE), "1.0.2")
    assert main["startupProbe"] == main["readinessProbe"] == PROBE


def test_zero_values_leave_defaults_but_an_empty_security_context_counts():
    pod = {"terminationGracePeriodSeconds": 0, "securityContext": {}, "automountServiceAccountToken": False}
    assert render(component(pod=pod), "1.4.0").items() >= {**pod, "terminationGracePeriodSeconds": 60}.items()


def test_service_settings_go_over_the_main_container():
    main = container(env=pairs(A="main"), resources={"limits": {"cpu": "1", "memory": "1Gi"}})
    limits = {"cpu": "2000m", "gpu": "2", "gpuType": "amd.com/gpu", "custom": {"rdma/ib": "1"}}
    spec = service(main, envs=pairs(A="service"), envFromSecret="token", resources={"limits": limits})
    rendered = main_of(spec, "1.1.1")
    assert rendered["resources"] == {"limits": {"cpu": "2", "memory": "1Gi", "amd.com/gpu": "2", "rdma/ib": "1"}}
    assert (env(rendered)["A"], rendered["envFrom"]) == ("service", [{"secretRef": {"name": "token"}}])


def test_an_unreadable_quantity_fails():
    with pytest.raises(ReconcileFailed, match='"8GB" is not a quantity of memory'):
        render(service(resources={"limits": {"memory": "8GB"}}), "1.1.1")


@change("gpu-request-rendered")
def test_a_gpu_request_was_ignored():
    spec = service(resources={"requests": {"gpu": "2"}})
    assert [main_of(spec, version)["resources"] for version in ("1.0.2", "1.1.0")] == [{}, {"requests": {GPU: "2"}}]


@change("gpu-request-rendered")
def test_a_gpu_request_can_be_attributed_across_skipped_releases():
    resources = {"requests": {GPU: "2", "cpu": "1"}}
    assert main_of(component(container(resources=resources)), "1.4.0")["resources"] == resources


@change("main-container-first")
def test_the_order_of_containers():
    old = service(pod={"containers": [container("logs")]}, frontendSidecar={"image": "f"})
    assert names(render(old, "1.1.1")["containers"]) == ["logs", "main", "sidecar-frontend"]
    assert names(render(component(container("logs"), container()), "1.2.0")["containers"]) == ["main", "logs"]


@change("frontend-command-drops-default-args")
def test_a_frontend_command_without_args():
    spec = component(container(command=["serve"]), type="frontend")
    assert [main_of(spec, version).get("args") for version in ("1.5.0", "1.6.0")] == [["-m", "dynamo.frontend"], None]
    assert "args" not in sidecar_of(with_sidecar({"command": ["serve"]}), "1.6.0")


def test_a_v1alpha1_frontend_sidecar():
    sidecar = sidecar_of(service(frontendSidecar={"image": "f", "args": ["x"], "envFromSecret": "token"}), "1.1.1")
    assert (sidecar["image"], sidecar["command"], sidecar["args"]) == ("f", ["python3"], ["x"])
    assert (env(sidecar)["DYN_COMPONENT"], sidecar["envFrom"]) == ("frontend", [{"secretRef": {"name": "token"}}])


def test_a_frontend_sidecar_must_exist():
    with pytest.raises(ReconcileFailed, match='"front"'):
        render(component(frontendSidecar="front"), "1.4.0")


@change("frontend-sidecar-inherits-mounts")
def test_the_frontend_sidecar_gets_the_mounts_that_it_lacks():
    main = container(volumeMounts=[mount("models", "/models"), mount("data", "/data")])
    sidecar = sidecar_of(with_sidecar({"volumeMounts": [mount("data", "/own")]}, main), "1.2.0")
    assert sidecar["volumeMounts"] == [mount("data", "/own"), mount("models", "/models")]


@change("frontend-sidecar-own-container-name")
def test_the_frontend_sidecar_in_container_discovery():
    spec = with_sidecar(annotations={"nvidia.com/dynamo-kube-discovery-mode": "container"})
    assert [env(sidecar_of(spec, version))["CONTAINER_NAME"] for version in ("1.5.0", "1.6.0")] == ["main", "front"]


@change("frontend-sidecar-own-runtime")
def test_the_frontend_sidecar_follows_its_own_image():
    assert "DYN_NAMESPACE_PREFIX_STRICT" in env(sidecar_of(with_sidecar({"image": "f:1.6.0"}), "1.8.0"))


@change("frontend-sidecar-probes-replace-defaults")
def test_frontend_sidecar_probes_are_blended_for_older_graphs():
    def probe(origin):
        return sidecar_of(with_sidecar({"livenessProbe": PROBE}, origin=origin), "1.7.0")["livenessProbe"]

    assert probe("1.7.0") == PROBE
    assert probe("1.6.0")["httpGet"] == {"path": "/mine", "port": "http"}


@change("runtime-sidecar-mode")
def test_a_runtime_sidecar_takes_the_defaults_from_main():
    spec = component(engine(), pod={"initContainers": [RUNTIME]})
    assert render(spec, "1.5.0")["initContainers"] == [RUNTIME]
    pod = render(spec, "1.6.0")
    assert pod["containers"] == [{**engine(), "volumeMounts": [mount("shared-memory", "/dev/shm")]}]
    (runtime,) = pod["initContainers"]
    assert (env(runtime)["DYN_SYSTEM_PORT"], runtime["startupProbe"]["periodSeconds"]) == ("9090", 2)


@pytest.mark.parametrize(
    ("spec", "role", "outcome"),
    [
        (component(pod={"initContainers": [container("runtime")]}), "main", ReconcileFailed),
        (component(type="frontend", pod={"initContainers": [RUNTIME]}), "main", ReconcileFailed),
        (component(pod={"initContainers": [RUNTIME]}, experimental={"gpuMemoryService": {}}), "main", ReconcileFailed),
        (component(pod={"initContainers": [RUNTIME]}), "leader", Unsupported),
    ],
)
def test_other_init_containers_named_runtime(spec, role, outcome):
    with pytest.raises(outcome, match="taken for the Dynamo sidecar"):
        render(spec, "1.6.0", role)
