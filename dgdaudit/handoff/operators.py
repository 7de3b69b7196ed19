"""The Dynamo operators that run: a given manager, an image or the rules."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dgdaudit.catalog.releases import catalog
from dgdaudit.forecast.scenario import stops
from dgdaudit.handoff.choice import OperatorChoice
from dgdaudit.live.charts import Chart, load_chart
from dgdaudit.live.control_plane import ControlPlane
from dgdaudit.live.dynamo_manager import Manager
from dgdaudit.live.dynamo_rules import SimulatedOperator
from dgdaudit.live.isolation import why_no_manager_can_run
from dgdaudit.live.registry import default_image, pull_operator
from dgdaudit.live.subject import Operator
from dgdaudit.model.errors import UserError
from dgdaudit.model.inputs import Installation
from dgdaudit.rules.settings import operator_for

_VERSION = re.compile(r"v?((\d+)\.(\d+))(\.\d+)?([-+][\w.+-]+)?")


@dataclass(frozen=True, slots=True)
class Wanted:
    """One stop of a handoff, and what the user gave for it."""

    name: str
    manager: Path | None = None
    source: Path | None = None
    image: str | None = None
    chart: str | None = None
    started_as: str | None = None

    @property
    def version(self) -> str | None:
        if release := catalog().find(self.name):
            return self.started_as or release.version
        return self.started_as or (self.name if _VERSION.fullmatch(self.name) else None)

    @property
    def is_named(self) -> bool:
        return bool(self.manager or self.source or self.image or self.chart)

    def published(self, what: str) -> str:
        """The version under which its image and chart were released."""
        release = catalog().find(self.name)
        if (release and release.reference) or not _VERSION.fullmatch(self.name):
            raise UserError(f"{self.name} is not a released version, so it has no published {what}")
        return self.name

    def load_chart(self, offline: bool) -> Chart:
        given = self.chart or (self.source and str(self.source.absolute()))
        return load_chart(given or self.published("chart"), offline=offline)


def release_name(written: str) -> str:
    """`v1.5` is 1.5.0, whether or not the catalog knows it. Any other name is only a label."""
    if release := catalog().find(written):
        return release.name
    match = _VERSION.fullmatch(written.strip())
    return f"{match[1]}{match[4] or '.0'}{match[5] or ''}" if match else written


def names_between(old: str, new: str, direct: bool) -> list[str]:
    """The .0 of each minor between two versions."""
    first, last = catalog().find(old), catalog().find(new)
    if first and last:
        return [release.name for release in stops(first, last, direct)[1:-1]]
    low, high = _VERSION.fullmatch(old), _VERSION.fullmatch(new)
    if direct or not low or not high or low[2] != high[2] or any(end and end.reference for end in (first, last)):
        return []
    return [f"{low[2]}.{minor}.0" for minor in range(int(low[3]) + 1, int(high[3]))]


@dataclass
class EmbeddedOperators:
    choice: OperatorChoice
    offline: bool
    fallbacks: dict[str, str] = field(default_factory=dict)
    """For each release that the rules had to stand in for, why."""

    def along(self, way: Sequence[Wanted], installations: Sequence[Installation]) -> list[Operator[ControlPlane]]:
        operators: list[Operator[ControlPlane]] = []
        for wanted, installation in zip(way, installations, strict=True):
            real = None if wanted.name in self.fallbacks else self._real(wanted, installation)
            previous = operators[-1] if operators and isinstance(operators[-1], SimulatedOperator) else None
            operators.append(
                real or SimulatedOperator(operator_for(catalog().release(wanted.name), installation), previous)
            )
        return operators

    def _real(self, wanted: Wanted, installation: Installation) -> Manager | None:
        if self.choice is OperatorChoice.RULES:
            if wanted.is_named:
                raise UserError(
                    "--operator rules runs no real operator, so it takes no manager, source, image or chart"
                )
            return None
        try:
            return self._manager(wanted, installation)
        except UserError as error:
            if self.choice is OperatorChoice.IMAGE or wanted.is_named:
                raise
            if not catalog().find(wanted.name):
                raise UserError(f"{error}; nor do the rules know {wanted.name}. Give its manager or image") from None
            self.fallbacks[wanted.name] = " ".join(str(error).split())
            return None

    def _manager(self, wanted: Wanted, installation: Installation) -> Manager:
        if why := why_no_manager_can_run():
            raise UserError(why)
        if wanted.manager:
            if wanted.image or not (wanted.source or wanted.chart):
                raise UserError(
                    f"the manager of {wanted.name} needs its checkout (--from-source, --to-source), and no image"
                )
            if not os.access(wanted.manager, os.X_OK):
                raise UserError(f"{wanted.manager} is not executable")
            binary, crds, origin = wanted.manager, None, None
        else:
            image = pull_operator(wanted.image or default_image(wanted.published("image")), offline=self.offline)
            binary, crds, origin = (
                image.manager,
                image.crd_folder,
                f"{image.reference.partition('@')[0]}@{image.digest}",
            )
        chart = wanted.load_chart(self.offline)
        if not crds and wanted.source and wanted.chart:
            crds = load_chart(str(wanted.source.absolute()), offline=self.offline).crd_folder
        if not (crds := crds or chart.crd_folder):
            raise UserError(f"found no CRDs for {wanted.name} in {chart.source}; give a whole checkout")
        return Manager(
            wanted.name, wanted.version or chart.app_version, binary, chart, crds, installation, origin, self.offline
        )
