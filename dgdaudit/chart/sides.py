"""Gathers what the chart audit judges: each side rendered by Helm, its CRDs, and the DGDs in every API version."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from dgdaudit.audit.chart.sides import ChartSide, Dgds, Subchart
from dgdaudit.catalog.releases import catalog
from dgdaudit.live.chart_crds import read_crds, shipped_crds
from dgdaudit.live.charts import Chart, load_chart
from dgdaudit.live.registry import ImageUnavailable, default_image, mirrored, pull_operator
from dgdaudit.live.rendering import ChartRefused, Rendering, render
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Manifest
from dgdaudit.model.names import HELM_NAMESPACE, HELM_RELEASE, SUBCHART
from dgdaudit.model.objects import DGD_KIND, Json, dig
from dgdaudit.model.release import Release
from dgdaudit.rules.outcomes import ReconcileFailed, Refused, Unsupported

_NOTHING = Rendering({}, {}, None)


@dataclass(frozen=True, slots=True)
class SideRequest:
    source: str
    """A version, a folder, a package or a URL."""
    values: Json = field(default_factory=dict)
    crds: str | None = None
    """A folder or an image, in place of the chart's own."""
    release: str = HELM_RELEASE
    namespace: str = HELM_NAMESPACE


def load_side(request: SideRequest, offline: bool) -> tuple[Chart, ChartSide]:
    chart = load_chart(request.source, offline=offline)
    rendered = partial(render, chart, namespace=request.namespace, release=request.release, offline=offline)
    try:
        rendering, refused = rendered(request.values), None
    except ChartRefused as error:
        rendering, refused = _NOTHING, error.reason
    crds, missing = _crds(chart, rendering, request.crds, offline)
    subcharts = {
        each.name: Subchart(
            each.version,
            each.name in rendering.enabled,
            each.condition,
            rendering.by_subchart.get(each.name, ()),
            rendering.stand_ins.get(each.name),
        )
        for each in chart.dependencies
    }
    return chart, ChartSide(
        version=chart.version,
        app_version=chart.app_version,
        release=request.release,
        namespace=request.namespace,
        values=request.values,
        objects=rendering.objects,
        subcharts=subcharts,
        config=rendering.config,
        deployment=rendering.deployment,
        manager=rendering.manager,
        refused=refused,
        crds=crds,
        crds_missing=missing,
        reads=_reader(rendered, rendering, request.values),
    )


def _reader(rendered: Callable[..., Rendering], base: Rendering, values: Json) -> Callable[[Json], bool]:
    @cache
    def random_positions() -> set[int]:
        """Of the objects that differ at every rendering, as generated certificates do."""
        again = rendered(values, cached=False).objects
        return {position for position, pair in enumerate(zip(base.objects, again, strict=False)) if pair[0] != pair[1]}

    def reads(altered: Json) -> bool:
        try:
            other = rendered(altered, cached=False)
        except UserError:
            return True
        if other.enabled != base.enabled or len(other.objects) != len(base.objects):
            return True
        pairs = enumerate(zip(base.objects, other.objects, strict=True))
        return any(was != now and position not in random_positions() for position, (was, now) in pairs)

    return reads


def _crds(chart: Chart, rendering: Rendering, named: str | None, offline: bool) -> tuple[list[Json], str | None]:
    """All that were found, and why the operator's own were not."""
    shipped, folder = shipped_crds(chart, rendering), chart.crd_folder
    missing = "are not in its folder, and it is not inside a checkout"
    if named:
        folder = _named_folder(named, offline)
    elif not folder and chart.packaged and not _has_dgd(shipped):
        # A folder may be any commit, so only a package is taken to match the image that it names.
        image = mirrored(dig(rendering.manager, "image") or default_image(chart.app_version))
        try:
            folder = pull_operator(image, offline=offline, to_run=False).crd_folder
            missing = f"are neither in the chart nor in {image}"
        except ImageUnavailable as error:
            missing = f"are in its image ({error})"
    own = read_crds(folder) if folder else []
    if named and not own:
        raise UserError(f"{named} holds no CustomResourceDefinition")
    crds = list({crd["metadata"]["name"]: crd for crd in (*shipped, *own)}.values())
    is_dynamo = SUBCHART in (chart.name, *(each.name for each in chart.dependencies)) or rendering.manager
    return crds, missing if is_dynamo and not _has_dgd(crds) else None


def _named_folder(named: str, offline: bool) -> Path | None:
    if Path(named).is_dir():
        return Path(named)
    if not {":", "@"} & set(named):
        raise UserError(f"{named} is neither a folder of CRDs nor an image with a tag or digest")
    return pull_operator(named, offline=offline, to_run=False).crd_folder


def _has_dgd(crds: Sequence[Json]) -> bool:
    return any(crd["spec"]["names"]["kind"] == DGD_KIND for crd in crds)


def release_of(app_version: str) -> Release | None:
    return catalog().find(app_version) or catalog().find(".".join(app_version.split(".")[:2]))


def dgds_of(manifests: Sequence[Manifest], *sides: ChartSide) -> Dgds:
    """A schema change in one API version reaches a DGD that is written in the other."""
    if not manifests:
        return Dgds()
    from dgdaudit.rules.conversion import to_alpha, to_beta
    from dgdaudit.rules.wire import normalize

    known = (release_of(side.app_version) or catalog().published()[-1] for side in sides)
    release = max(known, key=catalog().position)
    written, converted = [manifest.body for manifest in manifests], []
    for body in written:
        version = body["apiVersion"].rpartition("/")[2]
        with suppress(Refused, Unsupported, ReconcileFailed, KeyError):  # The audit reports what it could not check.
            canonical = normalize(release, f"{version}.{DGD_KIND}", body)
            converted.append((to_beta if version == "v1alpha1" else to_alpha)(canonical, release))
    return Dgds(written, converted)
