"""One side of a subject file: a command, with the CRDs and webhooks that go with it."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from string import Template

from dgdaudit.live.control_plane import ControlPlane
from dgdaudit.live.crds import replace_crds
from dgdaudit.live.local_operator import LocalOperator, checksum
from dgdaudit.live.logs import tail
from dgdaudit.live.processes import free_port, is_listening
from dgdaudit.live.reconciles import Reconcile
from dgdaudit.live.webhooks import WebhookServer, register_webhooks
from dgdaudit.manifests.documents import parse, read_documents
from dgdaudit.model.errors import UserError
from dgdaudit.model.names import WEBHOOK_KINDS
from dgdaudit.model.objects import Json, dig
from dgdaudit.model.snapshot import Snapshot

ReadProof = Callable[[Iterable[str]], Iterable[Reconcile]]
Source = str | list[str] | Json
"""A file or folder, a command that prints manifests, or a manifest."""

AT_START = ("kubeconfig", "cert_dir", "webhook_port", "free_port", "other_free_port")
NAMESPACE = "operator-system"
COMMAND_SECONDS = 120


@dataclass(eq=False)
class CustomOperator(LocalOperator):
    name: str
    folder: Path
    """That of the subject file. Paths are relative to it, and commands run in it."""
    command: list[str]
    env: dict[str, str]
    crds: list[Source]
    webhooks: list[Source]
    placeholders: dict[str, str]
    proof: ReadProof

    def prepare(self) -> None:
        self._crds = self._read(self.crds, ("CustomResourceDefinition",))
        self._webhooks = self._read(self.webhooks, WEBHOOK_KINDS)
        words = [Template(word).safe_substitute(self.placeholders) for word in self.command]
        program = shutil.which(self.folder / words[0] if os.sep in words[0] else words[0])
        if not program:
            raise UserError(f"cannot start the operator {self.name}: {words[0]} is not an executable file")
        # Where an interpreter runs the operator, its script says more of what ran than the program does.
        files = [Path(program), *(self.folder / word for word in words[1:2] if os.path.isfile(self.folder / word))]  # noqa: PTH113
        self.description = ", ".join(f"{file.name} {checksum(file)}" for file in files)

    def start(self, cluster: ControlPlane, stored: Mapping[str, Snapshot]) -> None:
        certificates = Path(tempfile.mkdtemp(prefix="operator-", dir=cluster.folder))
        server = WebhookServer(cluster, "webhooks", NAMESPACE, cluster.webhook_port)
        server.publish(certificates)
        converted = [crd for crd in self._crds if dig(crd, "spec", "conversion", "strategy") == "Webhook"]
        replace_crds(cluster.kube, [server.converting(crd) if crd in converted else crd for crd in self._crds])
        register_webhooks(cluster.kube, map(server.admitting, self._webhooks))

        kubeconfig = cluster.kubeconfig_for(f"system:serviceaccount:{NAMESPACE}:operator", "system:masters")
        chosen = (kubeconfig, certificates, server.port, free_port(), free_port())
        values = self.placeholders | dict(zip(AT_START, map(str, chosen), strict=True))
        command = [Template(word).substitute(values) for word in self.command]
        env = {name: Template(text).substitute(values) for name, text in self.env.items()}

        def ready() -> bool:
            return not (self._webhooks or converted) or is_listening(server.port)

        self.launch(cluster, command, {"KUBECONFIG": str(kubeconfig), **env}, ready, self.folder)

    def read_proof(self, lines: list[str]) -> Iterable[Reconcile]:
        return self.proof(lines)

    def _read(self, sources: list[Source], kinds: tuple[str, ...]) -> list[Json]:
        found = []
        for source in sources:
            objects = [obj for obj in self._documents(source) if dig(obj, "kind") in kinds]
            if not objects:
                raise UserError(f"the subject's side {self.name}: {source} holds no {' or '.join(kinds)}")
            for obj in objects:
                is_crd = obj["kind"] not in WEBHOOK_KINDS
                needed = [("apiVersion",), ("metadata", "name"), *[("spec", "names"), ("spec", "versions")] * is_crd]
                if missing := [".".join(path) for path in needed if not dig(obj, *path)]:
                    raise UserError(f"the subject's side {self.name}: a {obj['kind']} lacks {', '.join(missing)}")
            found += objects
        return found

    def _documents(self, source: Source) -> Iterator[Json]:
        if isinstance(source, dict):
            yield source
        elif isinstance(source, list):
            command = [Template(word).safe_substitute(self.placeholders) for word in source]
            yield from parse(self._output(command), f"the output of {command[0]}").values
        else:
            path = self.folder / Template(source).safe_substitute(self.placeholders)
            listed = (file for file in sorted(path.glob("*")) if file.suffix.lower() in (".yaml", ".yml", ".json"))
            for file in listed if path.is_dir() else [path]:
                yield from read_documents(file).values

    def _output(self, command: list[str]) -> str:
        try:
            done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=COMMAND_SECONDS)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise UserError(f"cannot run {command[0]}: {error}") from None
        if done.returncode:
            raise UserError(f"{command[0]} exited with status {done.returncode}:\n{tail(done.stderr)}")
        return done.stdout
