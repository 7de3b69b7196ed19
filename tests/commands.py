"""Runs the command line in this process, as a user would type it."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest.mock import patch

import yaml

from dgdaudit.cli.main import main


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def upgrades(self):
        return [upgrade for result in self.json["results"] for upgrade in result["upgrades"]]

    @property
    def verdicts(self):
        return [upgrade["verdict"] for upgrade in self.upgrades]

    @property
    def findings(self):
        return [finding for upgrade in self.upgrades for finding in upgrade["findings"]]

    @property
    def rules(self):
        return {finding["rule"] for finding in self.findings}


def dgdaudit(*arguments, stdin=b""):
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="", write_through=True) for _ in range(2))
    argv = ["dgdaudit", *map(str, arguments)]
    with (
        patch.object(sys, "argv", argv),
        patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin))),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as exit_:
            code = exit_.code or 0
    return Run(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def matrix(dgd, old, new, *options):
    """The JSON report of one or several objects."""
    text = yaml.safe_dump_all(dgd if isinstance(dgd, list) else [dgd])
    return dgdaudit("matrix", "-", "--from", old, "--to", new, "--format", "json", *options, stdin=text.encode())


def worker(name="Decode", image="registry.example.com/runtime:1.4.0", **fields):
    main_container = {
        "name": "main",
        "image": image,
        "command": ["python3", "-m", "dynamo.vllm"],
        "resources": {"limits": {"nvidia.com/gpu": "2"}},
    }
    pod = {"spec": {"containers": [main_container]}}
    return {"name": name, "type": "worker", "replicas": 3, "podTemplate": pod, **fields}


def graph(*components, name="llama", **metadata):
    return {
        "apiVersion": "nvidia.com/v1beta1",
        "kind": "DynamoGraphDeployment",
        "metadata": {"name": name, "namespace": "prod", **metadata},
        "spec": {"components": list(components or [worker()])},
    }
