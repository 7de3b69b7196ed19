"""Masking, against what the rules really render."""

import json
import subprocess
import sys

import pytest

from dgdaudit.report.formats import Format

TOKENS = {place: f"tok3n{place.title()}Zq81" for place in ("env", "args", "command", "annotation", "helm")}


def worker(backend, style):
    launch = ["python3", "-m", f"dynamo.{backend}", f"--user={TOKENS['command']}"]
    flags = ["--tensor-parallel-size", "2", "--extra", f'{{"key": "it\'s ${TOKENS["args"]}"}}']
    container = {
        "image": f"registry.example.com/{backend}-runtime:1.5.0",
        "env": [{"name": "HF_TOKEN", "value": TOKENS["env"]}],
        **({"command": launch, "args": flags} if style == "exec" else {}),
        **({"command": ["sh", "-c"], "args": [" ".join(launch + flags) + " | tee log"]} if style == "shell" else {}),
    }
    service = {
        "componentType": "worker",
        "multinode": {"nodeCount": 2},
        "resources": {"limits": {"gpu": "1"}},
        "extraPodMetadata": {"annotations": {"example.com/key": TOKENS["annotation"]}},
        "extraPodSpec": {"mainContainer": container},
    }
    return {
        "apiVersion": "nvidia.com/v1alpha1",
        "kind": "DynamoGraphDeployment",
        "metadata": {"name": f"{backend}-{style}", "namespace": "prod"},
        "spec": {"backendFramework": backend, "services": {"Worker": service}},
    }


@pytest.fixture
def matrix(tmp_path):
    items = [worker(backend, style) for backend in ("vllm", "sglang", "trtllm") for style in ("exec", "shell")]
    (tmp_path / "dgds.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))

    def run(*arguments):
        command = [
            sys.executable,
            "-m",
            "dgdaudit",
            "matrix",
            "dgds.json",
            "--from=1.1.1",
            "--to=1.5.0",
            "--show-input",
        ]
        command += ["--set", f"dynamo-operator.natsAddr=nats://{TOKENS['helm']}:4222", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 1, done.stderr
        return done.stdout + done.stderr + "".join(file.read_text() for file in tmp_path.glob("out.*"))

    return run


def test_a_token_appears_in_no_format_though_the_operator_rewrites_the_command(matrix):
    shown = matrix("--format=json", "--show-values")
    assert [token for token in TOKENS.values() if token not in shown] == []
    findings = [
        f
        for r in json.JSONDecoder().raw_decode(shown)[0]["results"]
        for upgrade in r["upgrades"]
        for f in upgrade["findings"]
    ]
    assert any(f.get("path", "").endswith(".args") and TOKENS["args"] in json.dumps(f) for f in findings)

    masked = matrix(*(argument for format in Format for argument in (f"--format={format}", f"--output=out.{format}")))
    assert "Zq81" not in masked
    assert "mpirun" in masked
