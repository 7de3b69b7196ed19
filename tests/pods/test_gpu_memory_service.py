import pytest

from dgdaudit.rules.outcomes import ReconcileFailed
from tests.pods.rendering import GPU, component, container, engine, env, line, main_of, names, pairs, render, service

change = pytest.mark.change
CLAIM = {"name": "intrapod-shared-gpu"}
TOLERATION = {"key": GPU, "operator": "Exists", "effect": "NoSchedule"}


def served(main=None, *sidecars, mode="IntraPod", failover=False, clients=None, **options):
    memory = {"mode": mode, **({"extraClientContainers": clients} if clients else {})}
    features = {"gpuMemoryService": memory, **({"failover": {"mode": mode}} if failover else {})}
    return component(main or engine(), *sidecars, experimental=features, **options)


def test_the_sidecar_shares_a_claim_with_the_engine():
    pod = render(served(), "1.4.0")
    (main,), (server,) = pod["containers"], pod["initContainers"]
    assert main["resources"] == server["resources"] == {"claims": [CLAIM]}
    assert env(main)["GMS_SOCKET_DIR"] == env(server)["GMS_SOCKET_DIR"] == "/gms-intrapod-control"
    assert (server["image"], server["restartPolicy"]) == (main["image"], "Always")
    assert pod["resourceClaims"] == [{**CLAIM, "resourceClaimTemplateName": "chat-engine-gpu"}]
    assert pod["tolerations"] == [TOLERATION]


@change("gms-server-without-startup-probe")
def test_the_sidecar_loses_its_startup_probe():
    old = render(service(engine(), gpuMemoryService={"enabled": True}), "1.1.1")
    assert ["startupProbe" in pod["initContainers"][0] for pod in (old, render(served(), "1.3.0"))] == [True, False]


@change("gms-replaces-every-gpu-resource")
def test_the_claim_replaces_mig_slices():
    main = engine(resources={"limits": {"nvidia.com/mig-1g.5gb": "1", "cpu": "1"}})
    assert main_of(served(main), "1.2.0")["resources"]["limits"] == {"cpu": "1"}
    assert len(main_of(service(main, gpuMemoryService={"enabled": True}), "1.1.1")["resources"]["limits"]) == 2


@change("gms-wiring-overrides-authored")
def test_the_users_own_wiring():
    spec = served(engine(env=pairs(GMS_SOCKET_DIR="/mine")), pod={"tolerations": [TOLERATION]})
    old, new = render(spec, "1.2.0"), render(spec, "1.3.0")
    assert (len(old["tolerations"]), env(old["containers"][0])["GMS_SOCKET_DIR"]) == (2, "/mine")
    assert (len(new["tolerations"]), env(new["containers"][0])["GMS_SOCKET_DIR"]) == (1, "/gms-intrapod-control")


def test_extra_clients():
    spec = served(None, container("loader"), clients=["loader", "typo"])
    assert render(spec, "1.3.0")["containers"][1]["resources"] == {"claims": [CLAIM]}


def test_failover_runs_two_engines_on_their_own_ports():
    first, second, _ = containers = render(served(None, container("logs"), failover=True), "1.4.0")["containers"]
    assert names(containers) == ["engine-0", "engine-1", "logs"]
    assert [env(c)["DYN_SYSTEM_PORT"] for c in (first, second)] == ["9090", "9091"]
    assert [env(c)["DYN_VLLM_KV_EVENT_PORT"] for c in (first, second)] == ["20080", "20081"]
    assert second["startupProbe"]["httpGet"]["port"] == second["ports"][0]["name"] == "system-1"
    assert "DYN_HEALTH_CHECK_ENABLED" not in env(first)


@pytest.mark.parametrize(
    ("args", "moved"),
    [
        (["--a"], ["--a", "--master-port", "29600"]),
        (["--master-port", "1000"], ["--master-port", "1100"]),
        (["x --master-port 1000 y"], ["x --master-port 1100 y"]),
        (["--master-port", "$PORT"], ["--master-port", "$PORT"]),
    ],
)
def test_the_standbys_master_port(args, moved):
    first, second = render(served(engine() | {"args": args}, failover=True), "1.4.0")["containers"]
    assert (first["args"], second["args"]) == (args, moved)


def test_failover_needs_vllm():
    with pytest.raises(ReconcileFailed, match="not sglang"):
        render(served(engine("sglang"), failover=True), "1.4.0")


def test_a_weight_server_pod():
    pod = render(served(mode="InterPod"), "1.4.0", "gms", nodes=2, rank=1)
    (server,) = pod["containers"]
    assert "python3 -m gpu_memory_service.cli.server &" in server["args"][0]
    assert server["startupProbe"]["exec"]["command"][-1].endswith("-ge 8")
    assert server["volumeMounts"][-1]["subPathExpr"].endswith("/rank-1")
    assert (server["resources"], names(pod["initContainers"])) == ({}, ["fix-gms-perms"])


def test_engines_beside_a_weight_server_have_fixed_ranks():
    spec = served(engine(args="--tensor-parallel-size 12"), mode="InterPod", failover=True)
    pod = render(spec, "1.4.0", "worker", nodes=3, rank=2)
    command = line(pod["containers"][0])
    assert "--load-format gms" in command
    assert "engine-ldr-$(GROVE_PCLQ_POD_INDEX)." in command
    assert command.endswith("--node-rank 2 --headless")
    assert pod["restartPolicy"] == "Never"


@change("shadow-mode-only-with-failover")
def test_shadow_mode():
    def shadowed(version, failover):
        return "DYN_VLLM_GMS_SHADOW_MODE" in env(main_of(served(mode="InterPod", failover=failover), version))

    assert [shadowed("1.2.0", False), shadowed("1.3.0", False), shadowed("1.3.0", True)] == [True, False, True]
