"""Every check of a chart upgrade."""

from dgdaudit.audit.chart import rules
from dgdaudit.audit.chart.availability import availability_findings
from dgdaudit.audit.chart.crds import crd_findings
from dgdaudit.audit.chart.objects import object_findings
from dgdaudit.audit.chart.rbac import rbac_findings
from dgdaudit.audit.chart.settings import image_findings, setting_findings
from dgdaudit.audit.chart.sides import ChartSide, Dgds
from dgdaudit.audit.chart.subcharts import subchart_findings
from dgdaudit.audit.chart.values import value_findings
from dgdaudit.audit.results import RANK, Finding


def audit_charts(old: ChartSide, new: ChartSide, dgds: Dgds) -> list[Finding]:
    """Worst first."""
    if new.refused:
        message = f"Helm refuses the new chart with these values, so only its CRDs were checked: {new.refused}"
        findings = [rules.CHART_REFUSED.finding(message)]
    else:
        findings = [
            *subchart_findings(old, new, dgds),
            *setting_findings(old, new, dgds),
            *image_findings(old, new),
            *availability_findings(new),
            *value_findings(old, new),
            *object_findings(old, new, dgds),
            *rbac_findings(old, new),
        ]
    findings += crd_findings(old, new, dgds)
    return sorted(findings, key=lambda finding: RANK[finding.verdict])
