"""`dgdaudit export`: a cluster's facts in one file, for an audit somewhere else."""

import sys
from pathlib import Path
from typing import Annotated

import orjson
import typer

from dgdaudit.cli import options
from dgdaudit.cli.config import Config
from dgdaudit.cli.output import check_destination, print_text, write_file
from dgdaudit.manifests.export import saved
from dgdaudit.manifests.reader import Inputs
from dgdaudit.model.errors import UserError
from dgdaudit.model.objects import Json


def export(
    context: options.Context = None,
    namespace: options.Namespace = None,
    all_namespaces: options.AllNamespaces = False,
    selector: options.Selector = None,
    file: Annotated[Path | None, typer.Option("--output", "-o", help="Default: standard output.")] = None,
) -> None:
    """Save a cluster's DGDs, their objects and the operator's settings, as a PATH for `matrix` or `handoff`.

    It holds no Secret's contents. The DGDs are not masked, since their values enter the hash.
    """
    if file:
        check_destination(file, Config())
    document = _read(context, namespace, all_namespaces, selector)
    inputs = _inputs(document)
    doubts = [doubt for manifest in inputs.manifests for doubt in manifest.doubts]
    for doubt in dict.fromkeys(filter(None, (*doubts, document["unreadSecrets"]))):
        print(f"dgdaudit: {doubt}", file=sys.stderr)
    text = orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE).decode()
    if file:
        write_file(file, text, private=True)
    else:
        print_text(text)


def cluster_inputs(context: str | None, namespace: str | None, all_namespaces: bool, selector: str | None) -> Inputs:
    return _inputs(_read(context, namespace, all_namespaces, selector))


def _read(context: str | None, namespace: str | None, all_namespaces: bool, selector: str | None) -> Json:
    from dgdaudit.live.kube import Kube
    from dgdaudit.live.survey.fleet import survey

    if namespace and all_namespaces:
        raise UserError("give --namespace or --all-namespaces, not both")
    kube = Kube.connect(None, context)
    scope = None if all_namespaces else namespace or kube.namespace or "default"
    print(f"Reading {f'namespace {scope}' if scope else 'all namespaces'} of context {kube.context}", file=sys.stderr)
    found = survey(kube, scope, selector)
    if scope and not (found.graphs or found.skipped or found.others):
        matching = " that the selector matches" if selector else ""
        raise UserError(f"namespace {scope} holds no DGD{matching}; give another --namespace, or --all-namespaces")
    return saved(found)


def _inputs(document: Json) -> Inputs:
    inputs = Inputs()
    # Not the context's name, which on EKS and GKE holds the account.
    inputs.add(document, "<cluster>")
    inputs.require_manifests()
    return inputs
