"""Images and command lines, in the spellings that the operator looks into."""

from dgdaudit.model.objects import Json
from dgdaudit.selftest.generate_values import Dice

_VERSIONED_TAGS = (
    *(":0.9.1", ":1.0.2", ":1.2.0", ":1.3.1", ":1.4.0", ":1.4.0", ":v1.4.2", ":1.5.0", ":1.5.0", ":1.5.0-rc.1"),
    *(":v1.5.0-9aa3-cuda13", ":1.6.0", ":2.3.0", f":1.4.1@sha256:{'ab' * 32}"),
)
_OTHER_TAGS = (":latest", ":my-tag", ":1.5", ":1.4.0.post1", "", f"@sha256:{'cd' * 32}")
_REGISTRIES = ("nvcr.io/nvidia/ai-dynamo", "nvcr.io/nvidia/ai-dynamo", "registry.example.com:5000/ml", "acme")
_FLAGS: dict[str, dict[str, tuple[str, ...]]] = {
    "vllm": {
        "--tensor-parallel-size": ("1", "2", "4", "8", "16"),
        "--pipeline-parallel-size": ("1", "2"),
        "--data-parallel-size": ("1", "2", "4", "16"),
    },
    "sglang": {"--tp": ("1", "8", "16"), "--disaggregation-mode": ("prefill", "decode")},
    "trtllm": {"--extra-engine-args": ("/configs/engine.yaml",), "--override-engine-args": ('{"a": 1}',)},
    "frontend": {"--http-port": ("8000", "8080"), "--router-mode": ("kv", "round-robin")},
    "planner": {"--config": ('{"environment": "kubernetes"}',)},
}
_RARE_VLLM_FLAGS = (
    ["--enable-elastic-ep", "--data-parallel-backend", "ray"],
    ["--enable-elastic-ep"],
    ["--distributed-executor-backend", "mp"],
    ["--distributed-executor-backend", "ray"],
    ["--data-parallel-size-local", "2"],
    ["--load-format", "gms"],
    ["-tp", "8"],
    ["--kv-transfer-config", '{"kv_connector":"NixlConnector"}'],
)


def image(dice: Dice, program: str) -> tuple[str, bool]:
    """And whether its tag tells the runtime's version."""
    versioned = dice.chance(0.85)
    return (
        f"{dice.pick(_REGISTRIES)}/{program}-runtime{dice.pick(_VERSIONED_TAGS if versioned else _OTHER_TAGS)}",
        versioned,
    )


def command_line(dice: Dice, program: str) -> Json:
    """`command` and `args` that start dynamo.<program>."""
    python, words = dice.pick(("python3", "python3", "python", "/usr/local/bin/python3.12")), []
    if program not in ("frontend", "planner"):
        words += ["--model", "Qwen/Qwen3-0.6B"]
    for flag, value in dice.some(_FLAGS[program], 0.5).items():
        words += [f"{flag}={value}"] if dice.chance(0.12) else [flag, value]
    if program == "vllm" and dice.chance(0.25):
        words += dice.pick(_RARE_VLLM_FLAGS)
    module = ["-m", f"dynamo.{program}"]
    quoted = [f"'{word}'" if '"' in word else word for word in words]
    line = " ".join([python, *module, *quoted])
    script = dice.pick((line, line, f"{line} 2>&1 | tee /tmp/log", f"ulimit -l unlimited && exec {line}"))
    continued = "set -e\n" + " \\\n  ".join([f"{python} {' '.join(module)}", *quoted]) + "\n"
    shell = dice.pick((["/bin/sh", "-c"], ["/bin/bash", "-lc"], ["sh", "-c"]))
    return dice.pick(
        (
            *[{"command": [python, *module], "args": words}] * 4,
            *[{"command": shell, "args": [script]}] * 3,
            {"command": shell, "args": [continued]},
            {"command": [python], "args": [*module, *words]},
            {"command": [python, *module, *words]},
            {"args": [line]},
            {"args": [python, *module, *words]},
        )
    )
