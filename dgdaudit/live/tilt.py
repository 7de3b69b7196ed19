"""A checkout under Tilt as the candidate: its built manager, and tilt-settings.yaml as upstream's Tiltfile reads it."""

from dataclasses import dataclass
from pathlib import Path

from dgdaudit.live.charts import load_chart
from dgdaudit.manifests.documents import read_mapping
from dgdaudit.manifests.values import load_values
from dgdaudit.model.errors import FileError, UserError
from dgdaudit.model.objects import Json

SETTINGS_FILE = "tilt-settings.yaml"
DEFAULTS: Json = {
    "namespace": "dynamo-system",
    "enable_nats": True,
    "enable_etcd": False,
    "enable_kai_scheduler": False,
    "enable_grove": False,
    "image_pull_secret": "",
    "helm_values": {},
}
SWITCHES = {
    "enable_nats": "global.nats.install",
    "enable_etcd": "global.etcd.install",
    "enable_kai_scheduler": "global.kai-scheduler.install",
    "enable_grove": "global.grove.install",
}
# These steer how Tilt builds and pushes, not what the operator does.
BUILD_SETTINGS = ("registry", "skip_codegen", "goarch")
KINDS = {bool: "true or false", str: "text", dict: "a mapping of Helm keys to values"}


@dataclass(frozen=True, slots=True)
class Tilt:
    source: Path
    """The checkout's root."""
    namespace: str
    values: Json
    operator_version: str
    allowed_contexts: tuple[str, ...] | None
    unknown_settings: tuple[str, ...]

    @property
    def manager(self) -> Path:
        binary = self.source / "deploy/operator/tilt_bin/manager"
        if not binary.is_file():
            raise UserError(f"{binary} is missing. Tilt's manager-build resource makes it; dgdaudit builds nothing")
        return binary

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple(f"{SETTINGS_FILE}: {name} is not a setting that dgdaudit knows." for name in self.unknown_settings)

    def check_context(self, context: str) -> None:
        if self.allowed_contexts is not None and context not in self.allowed_contexts:
            allowed = ", ".join(self.allowed_contexts) or "none"
            raise UserError(f"the context {context!r} is not among the allowed_contexts of {SETTINGS_FILE} ({allowed})")


def read_tilt(folder: Path) -> Tilt:
    """`folder` is a checkout, or its deploy/operator."""
    operator = (folder / "deploy/operator" if (folder / "deploy/operator").is_dir() else folder).resolve()
    if operator.parts[-2:] != ("deploy", "operator") or not operator.is_dir():
        raise UserError(f"--tilt {folder}: expected a Dynamo checkout or its deploy/operator")
    file = operator / SETTINGS_FILE
    written = read_mapping(file) if file.exists() else {}
    tiltfile = (operator / "Tiltfile").read_text(errors="replace") if (operator / "Tiltfile").is_file() else ""
    settings = DEFAULTS | {name: value for name, value in written.items() if value is not None}
    for name, default in DEFAULTS.items():
        if not isinstance(settings[name], type(default)):
            raise FileError(str(file), None, f"{name} must be {KINDS[type(default)]}, not {settings[name]!r}")
    version = settings.get("operator_version") or load_chart(str(operator)).app_version
    if not isinstance(version, str):
        raise FileError(str(file), None, f'operator_version must be text such as "1.5.0", not {version!r}')
    return Tilt(
        source=operator.parent.parent,
        namespace=settings["namespace"],
        values=_values(settings, tiltfile, file),
        operator_version=version,
        allowed_contexts=_contexts(settings.get("allowed_contexts"), file),
        unknown_settings=tuple(
            sorted(written.keys() - {*DEFAULTS, *BUILD_SETTINGS, "operator_version", "allowed_contexts"})
        ),
    )


def _values(settings: Json, tiltfile: str, file: Path) -> Json:
    """Tilt's image and its upgradeCRD=false are left out: the audit runs the binary and installs the CRDs itself."""
    switches = list(SWITCHES.items())
    if "'nats.enabled=" in tiltfile:  # The charts before 1.2 have two switches for NATS, under other keys.
        switches[:1] = [("enable_nats", "nats.enabled"), ("enable_nats", "dynamo-operator.nats.enabled")]
    assignments = ["dynamo-operator.enabled=true", *(f"{key}={settings[name]}" for name, key in switches)]
    if settings["image_pull_secret"]:
        assignments.append(f"dynamo-operator.imagePullSecrets[0].name={settings['image_pull_secret']}")
    for key, value in settings["helm_values"].items():
        if isinstance(value, dict | list) or value is None:
            cause = f"helm_values.{key}: Tilt passes each entry to --set, so write a dotted key with one plain value"
            raise FileError(str(file), None, cause)
        assignments.append(f"{key}={value}")
    try:
        return load_values([], assignments)
    except UserError as error:
        raise FileError(str(file), None, str(error)) from error


def _contexts(written: object, file: Path) -> tuple[str, ...] | None:
    if written is None:
        return None
    names = written if isinstance(written, list) else [written]
    if not all(isinstance(name, str) for name in names):
        raise FileError(str(file), None, "allowed_contexts must be a context's name or a list of them")
    return tuple(map(str, names))
