"""TensorRT-LLM across nodes: the leader starts every rank with mpirun, and the other pods only run sshd."""

from dgdaudit.rules.pods.commands import command_line, double_quoted, run_script, runs_python
from dgdaudit.rules.pods.draft import Draft, drop_probes, extend
from dgdaudit.rules.pods.env import variable
from dgdaudit.rules.pods.gpus import engine_gpus
from dgdaudit.rules.pods.peers import leader_host, worker_hosts
from dgdaudit.rules.pods.placement import Role

_SSH_PORT = 2222
_SSHD_PROBE = {
    "tcpSocket": {"port": _SSH_PORT},
    "initialDelaySeconds": 20,
    "timeoutSeconds": 5,
    "periodSeconds": 20,
    "failureThreshold": 10,
}
_FORWARDED = frozenset(
    {
        *("CUDA_VISIBLE_DEVICES", "MODEL_PATH", "TOKENIZERS_PARALLELISM", "TRANSFORMERS_CACHE"),
        *("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "HF_ENDPOINT", "HF_HOME", "HF_DATASETS_CACHE"),
        *("NCCL_DEBUG", "NCCL_IB_DISABLE", "NCCL_P2P_DISABLE", "TENSORRT_LLM_CACHE_DIR", "TRTLLM_USE_UCX_KVCACHE"),
        *("PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "HOME", "USER"),
    }
)
_KEY_TYPES = ("rsa", "ecdsa", "ed25519")
_INSTALL_KEY = (
    "ls -la /ssh-pk/",
    "cp /ssh-pk/private.key $HOME/.ssh/id_rsa",
    "cp /ssh-pk/private.key.pub $HOME/.ssh/id_rsa.pub",
    "cp /ssh-pk/private.key.pub $HOME/.ssh/authorized_keys",
    "chmod 600 $HOME/.ssh/id_rsa $HOME/.ssh/authorized_keys",
    "chmod 644 $HOME/.ssh/id_rsa.pub",
    rf"printf 'Host *\nIdentityFile '$HOME'/.ssh/id_rsa\nStrictHostKeyChecking no\nPort {_SSH_PORT}\n'"
    " > $HOME/.ssh/config",
)
_SSHD_CONFIG = (
    f"Port {_SSH_PORT}",
    *(f"HostKey '$HOME'/.ssh/host_keys/ssh_host_{kind}_key" for kind in _KEY_TYPES),
    "PidFile '$HOME'/.ssh/run/sshd.pid",
    "StrictModes no",
    "PermitRootLogin yes",
    "PasswordAuthentication no",
    "PubkeyAuthentication yes",
    "AuthorizedKeysFile '$HOME'/.ssh/authorized_keys",
)
_RUN_SSHD = " && ".join(
    (
        "mkdir -p $HOME/.ssh $HOME/.ssh/host_keys $HOME/.ssh/run",
        *_INSTALL_KEY,
        *(f"ssh-keygen -t {kind} -f $HOME/.ssh/host_keys/ssh_host_{kind}_key -N ''" for kind in _KEY_TYPES),
        "printf '" + "".join(rf"{line}\n" for line in _SSHD_CONFIG) + "' > $HOME/.ssh/sshd_config",
        "/usr/sbin/sshd -D -f $HOME/.ssh/sshd_config",
    )
)
_AWAIT_DNS = (
    'TIMEOUT=300; START_TIME=$(date +%s); for worker in {hosts}; do echo "Waiting for DNS: $worker"; '
    "until getent hosts $worker >/dev/null 2>&1; do CURRENT_TIME=$(date +%s); "
    'if [ $((CURRENT_TIME - START_TIME)) -gt $TIMEOUT ]; then echo "ERROR: Timeout waiting for DNS: $worker"; '
    'exit 1; fi; echo "DNS not ready for $worker, retrying..."; sleep 2; done; '
    'echo "✓ DNS resolved: $worker"; done; echo "All workers DNS ready"'
)


def launch(draft: Draft) -> None:
    if draft.place.nodes <= 1:
        return
    main = draft.main
    extend(main, "volumeMounts", {"name": _ssh_secret(draft), "readOnly": True, "mountPath": "/ssh-pk"})
    extend(main, "env", variable("OMPI_MCA_orte_keep_fqdn_hostnames", "1"))
    if draft.place.role is Role.WORKER:
        drop_probes(main)
        main["readinessProbe"] = _SSHD_PROBE
        run_script(main, _RUN_SSHD)
    elif draft.place.role is Role.LEADER:
        workers = worker_hosts(draft)
        await_dns = [] if draft.place.deployer == "grove" else [_AWAIT_DNS.format(hosts=" ".join(workers))]
        run_script(main, " && ".join(("mkdir -p $HOME/.ssh", *_INSTALL_KEY, *await_dns, _mpirun(draft, workers))))


def add_ssh_volume(draft: Draft) -> None:
    if draft.place.nodes > 1:
        secret = _ssh_secret(draft)
        extend(draft.spec, "volumes", {"name": secret, "secret": {"secretName": secret, "defaultMode": 0o644}})


def _ssh_secret(draft: Draft) -> str:
    return str(draft.operator.settings.get("mpi.sshSecretName", ""))


def _mpirun(draft: Draft, workers: list[str]) -> str:
    main, gpus = draft.main, engine_gpus(draft)
    parts = command_line(main)
    engine = double_quoted(parts) if runs_python(main) else " ".join(main.get("args", parts))
    forwarded = _FORWARDED | {entry["name"] for entry in main["env"]}
    if draft.release.has("trtllm-forwards-compiler-paths"):
        forwarded |= {"CPATH", "TRITON_PTXAS_PATH"}
    by_node = f" --map-by ppr:{gpus}:node" if gpus and draft.created_with("trtllm-ranks-by-node", "1.7.0") else ""
    return (
        'mpirun $([ "$(id -u)" = "0" ] && echo --allow-run-as-root) --oversubscribe'
        f" -n {draft.place.nodes * gpus}{by_node} -H {','.join((leader_host(draft), *workers))} --mca pml ob1"
        f' --mca plm_rsh_args "-p {_SSH_PORT} -o StrictHostKeyChecking=no -i $HOME/.ssh/id_rsa"'
        f" {' '.join(f'-x {name}' for name in sorted(forwarded))} bash -c 'trtllm-llmapi-launch {engine}'"
    )
