import pytest

from dgdaudit.rules.outcomes import ReconcileFailed, Unsupported
from dgdaudit.rules.pods import dynamo_namespace
from tests.pods.rendering import component, container, env, main_of, names, release, render, service

change = pytest.mark.change
CONFIG = {"eppConfig": {"configMapRef": {"name": "picker", "key": "rules.yaml"}}}


def test_a_component_without_a_type_gets_only_the_common_defaults():
    assert render({"name": "Engine"}, "1.4.0", graph="chat.v2", settings={"discovery.backend": "etcd"}) == {
        "restartPolicy": "Always",
        "terminationGracePeriodSeconds": 60,
        "securityContext": {"fsGroup": 1000},
        "volumes": [{"name": "shared-memory", "emptyDir": {"medium": "Memory", "sizeLimit": "8Gi"}}],
        "containers": [
            {
                "name": "main",
                "command": ["/bin/sh", "-c"],
                "resources": {},
                "volumeMounts": [{"name": "shared-memory", "mountPath": "/dev/shm"}],
                "env": [
                    {"name": "DYN_COMPONENT"},
                    {"name": "DYN_NAMESPACE", "value": "prod-chat-v2"},
                    {"name": "DYN_PARENT_DGD_K8S_NAME", "value": "chat.v2"},
                    {"name": "DYN_PARENT_DGD_K8S_NAMESPACE", "value": "prod"},
                    {"name": "POD_NAME", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
                    {"name": "POD_NAMESPACE", "valueFrom": {"fieldRef": {"fieldPath": "metadata.namespace"}}},
                    {"name": "POD_UID", "valueFrom": {"fieldRef": {"fieldPath": "metadata.uid"}}},
                ],
            }
        ],
    }


@pytest.mark.parametrize(
    ("spec", "old", "new", "name", "before", "after"),
    [
        pytest.param(*row, marks=change(name), id=name)
        for name, *row in [
            ("forward-pass-metrics-port", service(), "1.0.2", "1.1.0", "DYN_FORWARDPASS_METRIC_PORT", None, "20380"),
            ("epp-worker-discovery-env", service(type="epp"), "1.0.2", "1.1.0", "DYN_ENFORCE_DISAGG", None, "false"),
            (
                "container-discovery-mode",
                service(annotations={"nvidia.com/dynamo-kube-discovery-mode": "container"}),
                *("1.0.2", "1.1.0", "CONTAINER_NAME", None, "main"),
            ),
            (
                "epp-quiet-logging",
                component(type="epp", **CONFIG),
                *("1.3.0", "1.4.0", "RUST_LOG", "debug,dynamo_llm::kv_router=trace", "info"),
            ),
            (
                "worker-canary-health-check",
                component(container(image="llm:v1.5.0-9aa3")),
                *("1.4.0", "1.5.0", "DYN_HEALTH_CHECK_ENABLED", "false", "true"),
            ),
            (
                "strict-namespace-prefix",
                component(type="frontend", runtimeVersionOverride="1.6.0"),
                *("1.5.0", "1.6.0", "DYN_NAMESPACE_PREFIX_STRICT", None, "true"),
            ),
        ]
    ],
)
def test_default_variables_by_release(spec, old, new, name, before, after):
    assert [env(main_of(spec, version)).get(name) for version in (old, new)] == [before, after]


@change("worker-liveness-threshold")
def test_only_recent_runtimes_get_the_tolerant_liveness_probe():
    def failures(tag, version):
        return main_of(component(container(image=f"llm:{tag}")), version)["livenessProbe"]["failureThreshold"]

    assert [failures("1.5.0", "1.4.0"), failures("1.5.0", "1.5.0")] == [1, 3]
    assert [failures("1.4.9", "1.5.0"), failures("latest", "1.5.0")] == [1, 1]


@pytest.mark.parametrize("kind", ["worker", "frontend"])
def test_an_older_runtime_renders_alike_from_1_4_on(kind):
    assert render(component(type=kind), "1.4.0") == render(component(type=kind), "1.8.0")


@change("planner-health-probes")
def test_the_planner_gains_a_system_port_and_probes():
    old, new = (main_of(service(type="planner"), version) for version in ("1.0.2", "1.1.0"))
    assert (names(old["ports"]), "livenessProbe" in old) == (["metrics"], False)
    assert (names(new["ports"]), new["startupProbe"]["failureThreshold"]) == (["metrics", "system"], 720)


@change("epp-double-dash-flags")
def test_the_picker_names_its_pool():
    assert main_of(service(type="epp", **CONFIG), "1.1.1")["args"][:2] == ["-pool-name", "chat-pool"]
    assert main_of(component(type="epp", **CONFIG), "1.2.0")["args"][:2] == ["--pool-name", "chat-pool"]


@change("go-epp-without-model-cache")
def test_the_go_picker_loses_its_model_cache():
    old, new = (render(component(type="epp", **CONFIG), version) for version in ("1.4.0", "1.5.0"))
    assert names(old["volumes"]) == ["epp-config", "hf-cache", "shared-memory"]
    assert names(new["volumes"]) == names(new["containers"][0]["volumeMounts"]) == ["epp-config", "shared-memory"]
    assert new["volumes"][0]["configMap"] == {
        "name": "picker",
        "items": [{"key": "rules.yaml", "path": "epp-config-dynamo.yaml"}],
    }


@change("native-epp-launch")
def test_the_rust_picker_takes_no_flags():
    picker = main_of(component(container(image="epp:1.6.0"), type="epp"), "1.6.0")
    assert "args" not in picker
    assert (env(picker)["HOME"], env(picker)["DYN_NAMESPACE_PREFIX_STRICT"]) == ("/home/dynamo", "true")
    assert picker["volumeMounts"][0] == {"name": "hf-cache", "mountPath": "/home/dynamo/.cache"}


@change("frontend-startup-probe")
def test_the_frontend_startup_probe_needs_origin_and_runtime():
    def probed(origin, tag):
        return "startupProbe" in main_of(
            component(container(image=f"f:{tag}"), type="frontend", origin=origin), "1.7.0"
        )

    assert [probed("1.7.0", "1.6.0"), probed("1.7.0-rc.1", "1.6.0"), probed("1.7.0", "1.5.0")] == [True, False, False]


@change("transport-tls-env")
def test_operator_settings_become_variables_that_the_user_can_override():
    settings = {
        "infrastructure.natsAddress": "nats://a",
        "infrastructure.etcdAddress": "etcd:2379",
        "infrastructure.tcpTLSCAPath": "/tls/ca.crt",
    }
    spec = component(container(env=[{"name": "NATS_SERVER", "value": "nats://mine"}]))
    found = env(main_of(spec, "1.5.0", settings=settings))
    wanted = {"NATS_SERVER": "nats://mine", "ETCD_ENDPOINTS": "etcd:2379", "DYN_TCP_TLS_CA_CERT_PATH": "/tls/ca.crt"}
    assert wanted.items() <= found.items()


@pytest.mark.parametrize(
    ("spec", "account"),
    [
        (component(), "chat-k8s-service-discovery"),
        (component(annotations={"nvidia.com/dynamo-discovery-backend": "etcd"}), None),
        (component(type="planner"), "planner-serviceaccount"),
        (component(type="epp", **CONFIG), "epp-serviceaccount"),
        (component(type="planner", pod={"serviceAccountName": "mine"}), "mine"),
    ],
)
def test_service_accounts(spec, account):
    assert render(spec, "1.4.0").get("serviceAccountName") == account


def test_only_workers_carry_their_generation():
    labels = {"nvidia.com/dynamo-worker-hash": "86105660"}
    assert env(main_of(service(labels=labels), "1.1.1"))["DYN_NAMESPACE_WORKER_SUFFIX"] == "86105660"
    assert "DYN_NAMESPACE_WORKER_SUFFIX" not in env(main_of(service(type="frontend", labels=labels), "1.1.1"))


@change("long-dynamo-namespace-shortened")
def test_a_long_namespace_is_shortened_as_the_released_operator_does():
    prefix = "upgrade-history-1-6-0-sglang-aggregated-single"
    assert dynamo_namespace({}, f"{prefix}-component", "workers", release("1.6.0")) == f"{prefix}-d70552c376fe1cff"


def test_which_namespaces_are_shortened():
    assert env(main_of(component(), "1.6.0", graph="g" * 58))["DYN_NAMESPACE"] == "prod-" + "g" * 58
    assert env(main_of(component(globalDynamoNamespace=True), "1.6.0", graph="g" * 59))["DYN_NAMESPACE"] == "dynamo"
    with pytest.raises(Unsupported, match="63 characters"):
        render(component(), "1.6.0", graph="g." * 30)


@change("checkpoint-storage-only-when-ready")
def test_a_checkpoint_without_storage():
    spec = service(checkpoint={"enabled": True, "identity": {"model": "m", "backendFramework": "vllm"}})
    assert render(spec, "1.1.0") == render(service(), "1.1.0")
    with pytest.raises(ReconcileFailed, match="checkpoint storage"):
        render(spec, "1.0.2")


@pytest.mark.parametrize("spec", [component(type="lpx"), component(roles=[{"name": "leader", "podTemplate": {}}])])
def test_layouts_that_are_not_modelled_say_so(spec):
    with pytest.raises(Unsupported, match="not modelled"):
        render(spec, "1.6.0")
