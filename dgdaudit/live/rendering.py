"""`helm template`, cached by the chart's content, the values and the Helm that ran."""

import base64
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import orjson

from dgdaudit import __version__
from dgdaudit.catalog.cache import cached_bytes, sha256
from dgdaudit.live.charts import STAND_IN_MARK, Chart
from dgdaudit.live.tools import KUBERNETES_VERSION, tool
from dgdaudit.manifests.documents import parse
from dgdaudit.model.errors import UserError
from dgdaudit.model.names import HELM_NAMESPACE, HELM_RELEASE
from dgdaudit.model.objects import Json, dig

RENDER_SECONDS = 120
SOURCE = re.compile(r"^---\n# Source: [^/\n]+/(?:charts/([^/\n]+)/)?.*\n", re.MULTILINE)
STAND_IN = re.compile(rf"^{re.escape(STAND_IN_MARK)}(\S+)")


class ChartRefused(UserError):
    def __init__(self, chart: Chart, reason: str) -> None:
        super().__init__(f"Helm cannot render {chart.source}: {reason}")
        self.reason = reason


@dataclass(frozen=True, slots=True)
class Rendering:
    by_subchart: dict[str, list[Json]]
    """Hooks included. The chart's own objects are under the empty name."""
    stand_ins: dict[str, Json]
    """The enabled dependencies that were not there to render, each with the values that it would get."""
    config: Json | None
    """The OperatorConfiguration."""

    @property
    def objects(self) -> tuple[Json, ...]:
        return tuple(obj for objects in self.by_subchart.values() for obj in objects)

    @property
    def enabled(self) -> frozenset[str]:
        return frozenset(self.by_subchart) - {""}

    @property
    def deployment(self) -> Json | None:
        """The operator's."""
        return next((obj for obj in self.objects if obj["kind"] == "Deployment" and manager_of(obj)), None)

    @property
    def manager(self) -> Json | None:
        return manager_of(self.deployment) if self.deployment else None


def manager_of(deployment: Json) -> Json | None:
    for container in dig(deployment, "spec", "template", "spec", "containers") or []:
        if any(str(argument).startswith("--operator-version") for argument in container.get("args") or []):
            found: Json = container
            return found
    return None


def helm_environment() -> dict[str, str]:
    """Without the variables that would point Helm at another cluster or change what it prints."""
    return {name: value for name, value in os.environ.items() if not name.startswith(("HELM_KUBE", "HELM_DEBUG"))}


def helm_error(stderr: str) -> str:
    start = stderr.find("Error: ")
    message = stderr[start + len("Error: ") :] if start >= 0 else stderr
    return " ".join(message.partition("Use --debug flag")[0].split())


def render(
    chart: Chart,
    values: Json,
    *,
    namespace: str = HELM_NAMESPACE,
    release: str = HELM_RELEASE,
    offline: bool = False,
    cached: bool = True,
) -> Rendering:
    helm = tool("helm", offline=offline)
    given = orjson.dumps(values, option=orjson.OPT_SORT_KEYS)

    def run() -> bytes:
        return orjson.dumps(_parse(_template(helm, chart, given, namespace, release), chart))

    build = helm.stat()
    key = sha256(__version__, chart.digest, given, namespace, release, f"{helm} {build.st_size} {build.st_mtime_ns}")
    return Rendering(**orjson.loads(cached_bytes("renderings", key, run) if cached else run()))


def _template(helm: Path, chart: Chart, values: bytes, namespace: str, release: str) -> str:
    options = [f"--namespace={namespace}", f"--kube-version={KUBERNETES_VERSION}", "--skip-tests", "--values=-"]
    try:
        done = subprocess.run(
            [helm, "template", *options, "--", release, chart.folder.absolute()],
            input=values,
            capture_output=True,
            env=helm_environment() | {"KUBECONFIG": os.devnull},
            timeout=RENDER_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise UserError(f"Helm did not render {chart.source} within the limit of {RENDER_SECONDS} s") from None
    except OSError as error:
        raise UserError(f"cannot run {helm}: {error.strerror}") from None
    if done.returncode < 0:
        raise UserError(f"Helm was ended by signal {-done.returncode} while rendering {chart.source}")
    if done.returncode:
        raise ChartRefused(chart, helm_error(done.stderr.decode(errors="replace")))
    return done.stdout.decode(errors="replace")


def _parse(output: str, chart: Chart) -> Rendering:
    by_subchart: dict[str, list[Json]] = {}
    stand_ins = {}
    _, *pieces = SOURCE.split(output)
    for subchart, text in zip(pieces[::2], pieces[1::2], strict=True):
        objects = by_subchart.setdefault(subchart or "", [])
        if mark := STAND_IN.match(text):
            stand_ins[subchart] = orjson.loads(base64.b64decode(mark[1]))
        for document in documents_in(text, f"the output of {chart.source}"):
            listed = document.get("items") or [] if document.get("kind") == "List" else [document]
            for obj in listed:
                if dig(obj, "kind") and isinstance(metadata := obj.get("metadata"), dict):
                    metadata.setdefault("name", metadata.get("generateName", ""))
                    objects.append(obj)
    return Rendering(by_subchart, stand_ins, _config(by_subchart, chart))


def documents_in(text: str, name: str) -> list[Json]:
    return [body for body in parse(text, name).values if isinstance(body, dict)]


def _config(by_subchart: dict[str, list[Json]], chart: Chart) -> Json | None:
    for obj in (obj for objects in by_subchart.values() for obj in objects if obj["kind"] == "ConfigMap"):
        text = dig(obj, "data", "config.yaml")
        if isinstance(text, str) and "operator.config.dynamo.nvidia.com" in text:
            return documents_in(text, f"the operator's configuration in {chart.source}")[0]
    return None
