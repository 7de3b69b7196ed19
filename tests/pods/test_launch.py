import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dgdaudit.rules.outcomes import ReconcileFailed, Unsupported
from dgdaudit.rules.pods import backend_of
from dgdaudit.rules.pods.commands import add_flags
from tests.pods.rendering import (
    GPU,
    LEADER,
    component,
    container,
    engine,
    env,
    line,
    main_of,
    names,
    pairs,
    render,
    service,
)

change = pytest.mark.change
SPLIT = "--tensor-parallel-size 8"
ELASTIC = "--enable-elastic-ep --data-parallel-backend ray --data-parallel-size 8"
FOUR_GPUS = {"limits": {"gpu": "4"}}
SCRIPTS = st.lists(st.sampled_from(["python3", "-m", "dynamo.vllm", "vllm", "x", " ", " ", "\n", ";", "&&", "|"]))


def is_split(spec, version):
    return "--nnodes" in line(main_of(spec, version, "leader"))


@pytest.mark.parametrize(
    ("script", "declared", "backend"),
    [
        ("cd /x && python3.12 -u -m dynamo.sglang --a", "", "sglang"),
        ("python3 serve.py", "trtllm", "trtllm"),
        ("python3 -m pip install x; dynamo.vllm", "", "noop"),
        ("python3 -m dynamo.vllm & python3 -m dynamo.sglang", "trtllm", "trtllm"),
    ],
)
def test_backend_detection(script, declared, backend):
    assert backend_of(component(container(args=[script])), declared) == backend
    assert backend_of(service(container(args=[script]), type="frontend"), declared) == "noop"


@pytest.mark.parametrize(
    ("script", "declared"),
    [("python -m dynamo.vllm", "sglang"), ("python -m dynamo.vllm; python -m dynamo.trtllm", "")],
)
def test_an_ambiguous_backend_fails(script, declared):
    with pytest.raises(ReconcileFailed, match="the command runs vllm"):
        backend_of(component(container(args=[script])), declared)


@given(SCRIPTS.map(lambda parts: "python3 " + "".join(parts)))
def test_scripts_are_read_as_by_the_operators_backtracking_patterns(script):
    main = container(args=[script])
    runs_vllm = re.search(r"python[0-9.]*\s+[^|&;]*-m\s+[^|&;]*dynamo\.vllm", script)
    assert backend_of(component(main), "") == ("vllm" if runs_vllm else "noop")
    add_flags(main, "--new", "vllm")
    assert main["args"] == [re.sub(r"(python[0-9.]*\s+[^|&;]*vllm[^|&;]*?)(\s|\Z|[|&;])", r"\1 --new\2", script)]


def test_sglang_nodes_under_grove():
    main = engine("sglang") | {"args": ["--json", '{"a": "it\'s $X"}']}
    leader, worker = (main_of(component(main), "1.4.0", role) for role in ("leader", "worker"))
    assert leader["args"][2:] == ["--dist-init-addr", f"{LEADER}:29500", "--nnodes", "2", "--node-rank", "0"]
    assert worker["command"] == ["sh", "-c"]
    assert worker["args"] == [
        r"""exec python3 -m dynamo.sglang --json "{\"a\": \"it'"'"'s \$X\"}" """
        f"--dist-init-addr {LEADER}:29500 --nnodes 2 --node-rank $((GROVE_PCLQ_POD_INDEX + 1))"
    ]
    assert ("livenessProbe" in leader, "livenessProbe" in worker) == (True, False)


@change("lws-variables-expanded-by-kubelet")
def test_sglang_nodes_under_leader_worker_set():
    flags = "python3 -m dynamo.sglang --dist-init-addr {}:29500 --nnodes 2 --node-rank $(LWS_WORKER_INDEX)"
    old, new = (line(main_of(service(engine("sglang")), v, "worker", deployer="lws")) for v in ("1.0.2", "1.1.0"))
    assert (old, new) == ("sh -c exec " + flags.format("$LWS_LEADER_ADDRESS"), flags.format("$(LWS_LEADER_ADDRESS)"))


@change("multinode-rank-env")
@pytest.mark.parametrize("backend", ["vllm", "sglang"])
def test_rank_aliases_are_for_graphs_from_1_6(backend):
    old, new = (main_of(component(engine(backend, SPLIT), origin=o), "1.6.0", "worker") for o in ("1.5.0", "1.6.0"))
    assert new["env"][:2] == pairs(DYNAMO_LEADER_ADDRESS=LEADER, DYNAMO_RANK="$(GROVE_PCSG_POD_INDEX)")
    assert {"$(DYNAMO_RANK)", "--node-rank"} <= set(new["args"])
    assert "DYNAMO_RANK" not in str(old)


@change("sglang-nixl-port-per-rank")
def test_sglang_telemetry_ports():
    def ports(version, **settings):
        main = main_of(component(engine("sglang", gpus="3", env=pairs(**settings))), version)
        return {port["name"]: port["containerPort"] for port in main["ports"][1:]}

    assert ports("1.4.0", NIXL_TELEMETRY_ENABLE="y") == ports("1.5.0", NIXL_TELEMETRY_ENABLE="1") == {"nixl": 19090}
    moved = ports("1.5.0", NIXL_TELEMETRY_ENABLE="y", NIXL_TELEMETRY_PROMETHEUS_PORT="7000")
    assert moved == {"nixl": 7000, "nixl-1": 7001, "nixl-2": 7002}
    with pytest.raises(Unsupported, match="NIXL"):
        ports("1.5.0", NIXL_TELEMETRY_ENABLE="y", NIXL_TELEMETRY_PROMETHEUS_PORT="65535")


def test_vllm_uses_multiprocessing_unless_the_graph_is_older_or_asks_for_ray():
    def worker(**options):
        return line(main_of(component(engine(args=SPLIT), **options), "1.4.0", "worker"))

    executor = "nvidia.com/vllm-distributed-executor-backend"
    assert worker().endswith(
        f"--master-addr {LEADER} --master-port 29500 --node-rank $((GROVE_PCLQ_POD_INDEX + 1)) --headless"
    )
    assert worker(origin="0.9.0", annotations={executor: "MP"}) == worker()
    assert worker(origin="0.9.0") == worker(annotations={executor: "ray"})
    assert worker(origin="0.9.0") == f"/bin/sh -c ray start --address={LEADER}:6379 --block"
    assert main_of(component(engine(args=SPLIT), origin="0.9.0"), "1.4.0", "leader")["args"] == [
        f"ray start --head --port=6379 && python3 -m dynamo.vllm {SPLIT} --distributed-executor-backend ray"
    ]


def test_vllm_data_parallel_ranks():
    worker = main_of(component(engine(args="--tensor-parallel-size 2 --data-parallel-size 4")), "1.4.0", "worker")
    assert worker["args"][0].endswith(
        "--data-parallel-size 4 --data-parallel-hybrid-lb --data-parallel-size-local 2"
        " --data-parallel-start-rank $(( 2 * $((GROVE_PCLQ_POD_INDEX + 1)) ))"
        f" --data-parallel-address {LEADER} --data-parallel-rpc-port 13445"
    )


@change("wait-for-leader-from-config-map")
def test_how_workers_wait_for_the_leader():
    old, new = (render(service(engine(args=SPLIT), resources=FOUR_GPUS), v, "worker") for v in ("1.0.2", "1.1.0"))
    assert f'host, port = "{LEADER}", 29500' in old["initContainers"][0]["command"][2]
    assert 'LEADER_HOST="${GROVE_PCSG_NAME}-${GROVE_PCSG_INDEX}-engine-ldr-0.' in line(new["initContainers"][0])
    assert new["volumes"][-1] == {"name": "wait-leader-script", "configMap": {"name": "chat-wait-leader-script"}}


@change("wait-for-leader-only-with-mp")
def test_data_parallel_workers_stop_waiting_for_the_leader():
    spec = component(engine(args="--data-parallel-size 8"))
    assert ["initContainers" in render(spec, version, "worker") for version in ("1.2-ref", "1.2.0")] == [True, False]
    assert "initContainers" in render(component(engine(args=SPLIT)), "1.2.0", "worker")


@change("elastic-ep-ray-cluster")
def test_elastic_experts_move_to_ray():
    assert "hybrid-lb" in line(main_of(service(engine(args=ELASTIC), resources=FOUR_GPUS), "1.1.1", "worker"))
    pod = render(component(engine(args=ELASTIC)), "1.2-ref", "worker")
    assert line(pod["containers"][0]).endswith(f"sleep 15; done && ray start --address={LEADER}:6379 --block")
    assert "initContainers" not in pod


@change("elastic-ep-single-quotes")
def test_the_elastic_leaders_quoting():
    spec = component(engine(args=f"{ELASTIC} $MODEL"))
    assert [line(main_of(spec, v, "leader")).split()[-1] for v in ("1.4.0", "1.5.0")] == [r'"\$MODEL"', "'$MODEL'"]


@change("elastic-ep-single-pod-ray-head")
def test_a_single_elastic_pod_starts_its_own_ray_head():
    old, new = (main_of(component(engine(args=ELASTIC)), version) for version in ("1.4.0", "1.5.0"))
    assert old["args"] == ELASTIC.split()
    assert new["args"][0].startswith('ray start --head --port=6379 --node-ip-address="$POD_IP" --block & ')
    assert new["args"][0].endswith(f"&& exec python3 -m dynamo.vllm {ELASTIC}")
    assert names(new["env"])[-2:] == ["POD_IP", "VLLM_DP_MASTER_IP"]


@pytest.mark.parametrize(
    "args",
    [
        *(
            pytest.param(args, marks=change("vllm-flag-spellings"))
            for args in ("-tp 8", "--tensor-parallel-size=8", "--tensor_parallel_size 8", "-tp 4 -pp=2")
        ),
        pytest.param(f"--tensor-parallel-size 2 {SPLIT}", marks=change("vllm-last-flag-wins")),
    ],
)
def test_flags_that_only_1_6_reads(args):
    assert [is_split(component(engine(args=args)), version) for version in ("1.5.0", "1.6.0")] == [False, True]


@change("vllm-gpu-count-requests-first", "gpu-count-limits-first")
def test_which_gpus_count():
    spec = component(engine(args=SPLIT, resources={"limits": {GPU: "8"}, "requests": {GPU: "4"}}))
    assert [is_split(spec, version) for version in ("1.2.0", "1.5.0")] == [True, False]
    assert not is_split(service(engine(args=SPLIT), resources={"requests": {"gpu": "4"}}), "1.1.1")


@change("gpu-count-from-claims")
def test_claimed_gpus_are_known_only_to_the_cluster():
    main = engine(args=SPLIT, resources={"claims": [{"name": "gpus"}]})
    spec = component(main, pod={"resourceClaims": [{"name": "gpus", "resourceClaimTemplateName": "four"}]})
    assert not is_split(spec, "1.4.0")
    assert render(spec, "1.5.0") == render(spec, "1.4.0")
    with pytest.raises(Unsupported, match="resource claims"):
        render(spec, "1.5.0", "leader")
    with pytest.raises(ReconcileFailed, match="which the pod lacks"):
        render(component(main), "1.5.0", "leader")


def test_uncountable_gpus():
    with pytest.raises(ReconcileFailed, match="whole number"):
        render(component(engine(gpus="500m")), "1.5.0", "leader")
    with pytest.raises(Unsupported, match="several kinds of GPU"):
        render(component(engine(resources={"limits": {"a/mig-1g": "1", "a/mig-2g": "2"}})), "1.4.0", "leader")


def test_the_trtllm_leader_starts_every_rank():
    pod = render(component(engine("trtllm", "--model m", env=pairs(MINE="1"))), "1.4.0", "leader", nodes=3)
    script = pod["containers"][0]["args"][0]
    hosts = ",".join(LEADER.replace("ldr-0", node) for node in ("ldr-0", "wkr-0", "wkr-1"))
    assert f" -n 12 -H {hosts} " in script
    assert " -x LD_LIBRARY_PATH -x MINE -x MODEL_PATH " in script
    assert script.endswith("bash -c 'trtllm-llmapi-launch python3 -m dynamo.trtllm --model m'")
    assert pod["volumes"][0] == {"name": "ssh", "secret": {"secretName": "ssh", "defaultMode": 420}}
    assert "getent" not in script
    assert "getent" in line(main_of(component(engine("trtllm")), "1.4.0", "leader", deployer="lws"))


def test_an_absurd_node_count_is_not_spelled_out():
    with pytest.raises(Unsupported, match="nodeCount"):
        render(component(engine("trtllm")), "1.4.0", "leader", nodes=2**31 - 1)


def test_trtllm_workers_only_run_sshd():
    worker = main_of(component(engine("trtllm")), "1.4.0", "worker")
    assert line(worker).endswith("/usr/sbin/sshd -D -f $HOME/.ssh/sshd_config")
    assert (worker["readinessProbe"]["tcpSocket"], "startupProbe" in worker) == ({"port": 2222}, False)
    assert env(worker)["OMPI_MCA_orte_keep_fqdn_hostnames"] == "1"


@change("trtllm-forwards-compiler-paths")
def test_mpirun_forwards_compiler_paths():
    spec = component(engine("trtllm"))
    assert ["-x CPATH" in line(main_of(spec, version, "leader")) for version in ("1.3.0", "1.4.0")] == [False, True]


@change("trtllm-ranks-by-node")
def test_mpirun_places_ranks_by_node_for_graphs_from_1_7():
    old, new = (line(main_of(component(engine("trtllm"), origin=o), "1.7.0", "leader")) for o in ("1.6.0", "1.7.0"))
    assert ("--map-by" in old, "--map-by ppr:4:node" in new) == (False, True)
