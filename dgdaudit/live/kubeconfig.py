"""Which server to ask, and as whom: the `kubernetes` package's answer, corrected where kubectl's is another."""

import ipaddress
import os
import sys
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import urllib3
import yaml

from dgdaudit.model.errors import UserError
from dgdaudit.model.objects import Json

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")


@dataclass(frozen=True, slots=True)
class Access:
    configuration: Any
    context: str
    namespace: str | None
    impersonation: tuple[tuple[str, str], ...] = ()
    """Headers for every request."""


def access(kubeconfig: Path | None, context: str | None) -> Access:
    from kubernetes.config import ConfigException

    named = str(kubeconfig or os.environ.get("KUBECONFIG") or "")
    wanted = named or str(Path.home() / ".kube/config")
    try:
        files = [file for file in wanted.split(os.pathsep) if file and _has_content(Path(file).expanduser())]
        if files:
            return _from_files(files, context)
        # Not in place of a file or a context that was asked for: that would be another cluster.
        if not named and not context and os.environ.get("KUBERNETES_SERVICE_HOST"):
            return _from_pod()
    except (ConfigException, yaml.YAMLError, OSError, ValueError) as error:
        raise UserError(f"cannot use the kubeconfig: {str(error).splitlines()[0]}") from None
    except (TypeError, KeyError, AttributeError):
        raise UserError(f"{wanted} does not have the shape of a kubeconfig") from None
    raise UserError(f"there is no kubeconfig at {wanted}")


def _has_content(file: Path) -> bool:
    return file.exists() and (file.is_fifo() or file.stat().st_size > 0)


def _from_files(files: list[str], context: str | None) -> Access:
    from kubernetes.client import Configuration
    from kubernetes.config import kube_config

    merger = kube_config.KubeConfigMerger(os.pathsep.join(files))
    # The package takes the last file's, and kubectl the first that names one.
    current = (file.get("current-context") for file in merger.config_files.values())
    if not (context := context or next(filter(None, current), None)):
        raise UserError("the kubeconfig has no current context; name one with --context")
    loader = kube_config.KubeConfigLoader(merger.config, context, config_base_path=None)
    chosen = loader.current_context["context"]
    user, cluster = (_entry(merger, kind, chosen.get(kind)) for kind in ("user", "cluster"))
    configuration = Configuration()
    # A credential plugin's prompt is shown only if standard output is a terminal, and ours is often a file.
    with redirect_stdout(sys.stderr):
        loader.load_and_set(configuration)
    # The package only logs a plugin's failure, and would go on as nobody.
    if (plugin := user.get("exec")) and not (configuration.api_key or configuration.cert_file):
        failure = f"the kubeconfig's credential plugin {plugin.get('command')} failed."
        raise UserError(f"{failure} {plugin.get('installHint', '')}".strip())
    _choose_proxy(configuration, cluster.get("proxy-url"))
    return Access(configuration, context, chosen.get("namespace"), _impersonation(user))


def _from_pod() -> Access:
    from kubernetes.client import Configuration
    from kubernetes.config.incluster_config import InClusterConfigLoader

    configuration = Configuration()
    InClusterConfigLoader(str(SERVICE_ACCOUNT / "token"), str(SERVICE_ACCOUNT / "ca.crt")).load_and_set(configuration)
    _choose_proxy(configuration, None)
    return Access(configuration, "in-cluster", (SERVICE_ACCOUNT / "namespace").read_text().strip())


def _entry(merger: Any, kind: str, name: str | None) -> Json:
    entries = (entry for file in merger.config_files.values() for entry in file.get(f"{kind}s") or ())
    return next((entry[kind] or {} for entry in entries if entry["name"] == name), {})


def _impersonation(user: Json) -> tuple[tuple[str, str], ...]:
    values = {
        "User": [user.get("as")],
        "Uid": [user.get("as-uid")],
        "Group": user.get("as-groups") or (),
        **{f"Extra-{quote(key, safe='')}": each for key, each in (user.get("as-user-extra") or {}).items()},
    }
    return tuple((f"Impersonate-{name}", value) for name, each in values.items() for value in each if value)


def _choose_proxy(configuration: Any, stated: str | None) -> None:
    """The kubeconfig's always applies. The environment's never does to this machine, where kind listens."""
    if stated:
        configuration.proxy, configuration.no_proxy = stated, None
    elif _is_loopback(urlsplit(configuration.host).hostname or ""):
        configuration.proxy = None
    proxy = urlsplit(configuration.proxy or "")
    if proxy.scheme == "socks5":  # Go leaves names to the proxy, which urllib3 spells otherwise.
        configuration.proxy = proxy._replace(scheme="socks5h").geturl()
    elif proxy.username and proxy.scheme in ("http", "https"):
        login = f"{unquote(proxy.username)}:{unquote(proxy.password or '')}"
        configuration.proxy_headers = urllib3.make_headers(proxy_basic_auth=login)


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
